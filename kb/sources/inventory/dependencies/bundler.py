"""Gemfiles and gemspecs."""

from collections.abc import Iterator

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, read_script
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of, texts_of

_IS_TOOL = {"gem": False, "add_dependency": False, "add_runtime_dependency": False, "add_development_dependency": True}
_TOOL_GROUPS = frozenset({"development", "test", "lint", "doc", "docs", "ci"})


def _read(text: str) -> Iterator[Declared]:
    source = read_script("ruby", text)
    for call in source.calls:
        if call.name in _IS_TOOL and (name := text_of(source, call.first)):
            groups = _groups(source, call)
            yield Declared(name, groups <= _TOOL_GROUPS if groups else _IS_TOOL[call.name])


def _groups(source: Source, call: Call) -> set[str]:
    given = [call.option("group", "groups")]
    while call.within:
        call = call.within
        given += call.arguments if call.name == "group" else []
    return {group for node in given for group in texts_of(source, node)}


MANIFESTS = (Manifest("gem", r"Gemfile|gems\.rb|[^/]+\.gemspec", _read),)
