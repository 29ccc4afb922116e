"""Reads and writes each kind of file on the branch as its type."""

from typing import Any, TypeVar

import msgspec

from kb.base.errors import KbError, Unreadable
from kb.base.typed import convert
from kb.base.yaml_writing import write_mapping
from kb.records import layout
from kb.records.page import Page, is_section
from kb.records.types import FORMAT, Header, Settings

T = TypeVar("T", bound=msgspec.Struct)


class Record(msgspec.Struct):
    header: Header
    body: str


class NotKnowledge(KbError):
    """The branch lacks kb's marker, so it is somebody else's."""


def parse_record(data: bytes) -> Record:
    page = Page.parse(data, markdown=True)
    header = {name: value for name, value in page.values.items() if not is_section(name)}
    return Record(convert(header, page.lines, Header), page.body)


def parse_yaml(data: bytes, target: type[T]) -> T:
    page = Page.parse(data, markdown=False)
    return convert(page.values, page.lines, target)


def parse_settings(data: bytes) -> Settings:
    """The format is looked at first, because a newer one may give any other key a new meaning."""
    page = Page.parse(data, markdown=False)
    version = page.values.get("format")
    if isinstance(version, str) and version.isdecimal() and len(version) < 10 and int(version) > FORMAT:
        raise KbError(
            f"{layout.SETTINGS} has format {version}, and this kb reads up to format {FORMAT}. Nothing was changed.",
            "Upgrade kb.",
        )
    try:
        return convert(page.values, page.lines, Settings)
    except Unreadable as error:
        if version is None and not {key.lower() for key in page.values} & {"format", "review", "source_branch"}:
            raise NotKnowledge(f"its {layout.SETTINGS} gives no `format`") from error
        raise


def write_yaml(value: msgspec.Struct) -> bytes:
    plain: dict[str, Any] = msgspec.to_builtins(value)
    return write_mapping(without_blanks(plain)).encode()


def without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    """An empty text or a None says nothing, so it is left out of a file."""
    kept = {key: value for key, value in values.items() if value is not None and value != ""}
    return {key: without_blanks(value) if isinstance(value, dict) else value for key, value in kept.items()}
