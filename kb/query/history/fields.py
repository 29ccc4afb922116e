"""How two versions of a record differ, leaving out what only supports a fact."""

from typing import Any

from msgspec import Struct

from kb.records.fields import differing_fields, label
from kb.records.items import fact_in
from kb.records.page import Page


class FieldChange(Struct):
    """An edge or an endpoint is a field of its own, such as `edges/calls cart`."""

    name: str
    before: Any
    after: Any


def field_changes(before: Page, after: Page) -> list[FieldChange]:
    facts = ((name, _fact(name, before), _fact(name, after)) for name in differing_fields(before, after))
    return [FieldChange(label(name), old, new) for name, old, new in facts if old != new]


def _fact(name: str, page: Page) -> Any:
    value = page.fields.get(name)
    if name == "sources" and value:
        return ["#".join(filter(None, [source.get("path"), source.get("anchor")])) for source in value]
    return fact_in(name, value) or None
