"""CloudFormation and SAM templates."""

import re
from collections.abc import Iterator
from typing import Any

from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.data_files import is_data_file, quote_key, read_trees
from kb.sources.inventory.reading import Reading, own_paths, read_all, shows
from kb.sources.inventory.resources.parts import Part, Placed, Reference, in_file
from kb.sources.systems.formats.yaml_trees import Scalar
from kb.sources.trees import mapping, text

_SIGN = re.compile(rb"""Type["']? *: *["']?AWS::""")
_SUBSTITUTION = re.compile(r"\$\{(\w++)[\w.]*\}")
_FUNCTIONS = frozenset({"Ref", "Fn::GetAtt"})


def cloudformation_parts(code: Codebase) -> Iterator[Placed]:
    reader = FileReader("cloudformation", Reading[Part], _read)
    for path, parts in read_all(code, reader, own_paths(code, is_data_file)).items():
        yield from (in_file(path, part) for part in parts)


def _read(_path: str, data: bytes) -> Reading[Part]:
    parts = []
    for template in read_trees(data) if shows(_SIGN, data) else []:
        # The Serverless Framework keeps a template under `resources`.
        for name, resource in (mapping(template, "Resources") or mapping(template, "resources", "Resources")).items():
            kind = text(resource, "Type")
            references = [
                Reference(str(key), target, quote)
                for key, value in mapping(resource, "Properties").items()
                for target, quote in _mentions(value, key)
            ]
            parts.append(Part(str(name), kind if kind.startswith("AWS::") else None, quote_key(name), references))
    return Reading(parts)


def _mentions(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """The logical ids that a value refers to, each with its quote."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _mentions(inner, inner_key)
    elif isinstance(value, list):
        for inner in value[:1] if key in _FUNCTIONS else value:
            yield from _mentions(inner, key)
    elif isinstance(value, Scalar):
        yield from ((match[1], match[0]) for match in _SUBSTITUTION.finditer(value))
        name = str(value).partition(".")[0]
        # The tags of the short forms are not in the tree, but they are on the line.
        if call := re.search(rf"""(?:!Ref|!GetAtt|Ref"?:|GetAtt"?:)[ \["']+{re.escape(name)}\b["']?""", value.line):
            yield name, call[0]
        elif key in _FUNCTIONS:
            yield name, name
