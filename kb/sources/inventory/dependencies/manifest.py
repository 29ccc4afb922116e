"""What a manifest's reader is, and the formats that manifests are written in."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.base.errors import Unreadable
from kb.sources.inventory.reading import line_at
from kb.sources.inventory.syntax.source import Source

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Declared(NamedTuple):
    name: str
    tool: bool = False


class Manifest(NamedTuple):
    ecosystem: str
    # Matches the end of the path, from the start of a name.
    pattern: str
    read: Callable[[str], Iterable[Declared]]


def named(names: Iterable[str], *, tool: bool = False) -> list[Declared]:
    return [Declared(name, tool) for name in names]


def read_json(text: str) -> dict[str, Any]:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"invalid JSON: {getattr(error, 'msg', 'too large')}", getattr(error, "lineno", 1)) from error
    if not isinstance(values, dict):
        raise Unreadable("expected a JSON object")
    return values


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise Unreadable(f"invalid TOML: {error}", int(line[1]) if line else line_at(text, len(text))) from error


def read_xml(text: str) -> Element:
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise Unreadable("XML entities are not expanded", line_at(text, text.index("<!ENTITY")))
    try:
        return ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise Unreadable(f"invalid XML: {error}", error.position[0]) from error


def read_script(language: str, text: str) -> Source:
    source = Source(language, text.encode())
    if source.flaw:
        raise Unreadable(source.flaw.message, source.flaw.line)
    return source
