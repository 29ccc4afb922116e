"""Writes YAML that every reader takes the same way, and edits it without losing comments."""

import datetime
import io
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.emitter import RoundTripEmitter
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from kb.base.text import printable
from kb.base.yaml_plain import plain_mapping

# ruamel.yaml quotes what YAML 1.2 would misread. These are what only YAML 1.1 readers, such as forges, misread.
_MISREAD = re.compile(r"(?i:y|n|yes|no|on|off)|[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?|(?s:.*[\n\x85\u2028\u2029].*)")


class _Emitter(RoundTripEmitter):
    def write_double_quoted(self, text: Any, split: Any = True) -> None:
        # Left to itself, ruamel.yaml writes the codes that turn the direction of text as they are.
        self.allow_unicode = printable(text) == text
        super().write_double_quoted(text, split)
        self.allow_unicode = True


def write_mapping(values: Mapping[str, Any]) -> str:
    guarded = _guarded(values)
    return plain_mapping(guarded) or _dumped(guarded)


def rewrite_value(text: str, key: str, value: Any) -> str:
    """`text` with one top-level key set. Its comments and quoting stay where the value still has a place for them."""
    try:
        document = _yaml().load(text)
        document[key] = _updated(document.get(key), value)
    except (YAMLError, ValueError):
        # Text such as an impossible date is fine for kb's reader, but not for a typed one. It is being replaced anyway.
        return write_mapping({key: value})
    return _dumped(document)


def as_read(value: Any) -> Any:
    """What `read_mapping` gives back for a value once it is written."""
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, Mapping):
        return {str(key): as_read(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_read(item) for item in value]
    return value.isoformat() if isinstance(value, datetime.date) else str(value).lower()


def _dumped(document: Any) -> str:
    stream = io.StringIO()
    _yaml().dump(document, stream)
    return stream.getvalue()


@cache
def _yaml() -> YAML:
    writer = YAML(typ="rt")
    writer.Emitter = _Emitter
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 1_000_000
    writer.preserve_quotes = True
    writer.representer.ignore_aliases = lambda data: True
    return writer


def _guarded(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_guarded(key): _guarded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_guarded(item) for item in value]
    if isinstance(value, str) and printable(value) != value:
        return DoubleQuotedScalarString(value)
    if isinstance(value, LiteralScalarString):
        return value
    return DoubleQuotedScalarString(value) if isinstance(value, str) and _MISREAD.fullmatch(value) else value


def _updated(old: Any, new: Any) -> Any:
    """Collections are changed in place, because ruamel.yaml hangs comments on them."""
    if isinstance(old, dict) and isinstance(new, Mapping) and new:
        for key in [key for key in old if key not in new]:
            del old[key]
        for key, item in new.items():
            old[_guarded(key)] = _updated(old.get(key), item)
        return old
    if isinstance(old, list) and isinstance(new, list | tuple) and new:
        return _updated_list(old, list(new))
    return _guarded(new)


def _updated_list(old: list[Any], new: list[Any]) -> list[Any]:
    for index, item in enumerate(new):
        while item in old[index + 1 :] and old[index] != item:
            del old[index]
        if index < len(old) and old[index] not in new[index + 1 :]:
            old[index] = _updated(old[index], item)
        else:
            old.insert(index, _guarded(item))
    while len(old) > len(new):
        del old[len(old) - 1]
    return old
