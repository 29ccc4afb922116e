"""The fields of a record, and the hashes by which the ledger tells a person's edit from kb's own work."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from kb.records.items import fact_in, is_item
from kb.records.page import BODY, Page, as_prose
from kb.records.types import Header

WHY = "## Why"
REJECTED = "## Rejected"
SOLUTION = "## Solution"
ORDER = (*Header.__struct_fields__, BODY, WHY, REJECTED, SOLUTION)

_LEDGER_NAMES = {BODY: "body", WHY: "body.why", REJECTED: "body.rejected", SOLUTION: "body.solution"}
_FIELD_NAMES = {ledger_name: name for name, ledger_name in _LEDGER_NAMES.items()}
_CANONICAL = msgspec.json.Encoder(order="sorted")

Fields = dict[str, Any]
Hashes = Mapping[str, str]


def record_fields(
    header: Mapping[str, Any], body: str, why: str, rejected: Sequence[str], solution: str = ""
) -> Fields:
    """A record's fields in their order, without the empty ones."""
    options = "\n".join(f"- {' '.join(option.split())}" for option in rejected if option.strip())
    given = {
        **header,
        BODY: as_prose(body),
        WHY: as_prose(why),
        REJECTED: as_prose(options),
        SOLUTION: as_prose(solution),
    }
    return {name: given[name] for name in ORDER if given.get(name)}


def hash_of(value: Any) -> str | None:
    """A missing field and an empty one are the same fact, and have no hash."""
    return hashlib.sha256(_CANONICAL.encode(value)).hexdigest()[:12] if value else None


def hashes_of(fields: Mapping[str, Any]) -> dict[str, str]:
    """Keyed as in the ledger."""
    return {label(name): digest for name, value in fields.items() if (digest := hash_of(fact_in(name, value)))}


def label(name: str) -> str:
    """A field's name in the ledger and in messages."""
    return _LEDGER_NAMES.get(name, name.strip())


def field_of(ledger_name: str) -> str:
    return _FIELD_NAMES.get(ledger_name, ledger_name)


def is_edited(page: Page, name: str, extracted: Hashes) -> bool:
    return hash_of(fact_in(name, page.fields.get(name))) != extracted.get(label(name))


def edited_fields(page: Page, extracted: Hashes) -> list[str]:
    names = dict.fromkeys([*page.fields, *map(field_of, extracted)])
    return [name for name in names if is_edited(page, name, extracted)]


def deleted_items(page: Page, extracted: Hashes) -> list[str]:
    """The edges and endpoints that kb found and a person took out."""
    return [name for name in extracted if is_item(name) and name not in page.fields]


def differing_fields(before: Page, after: Page) -> list[str]:
    return [name for name in before.fields | after.fields if before.fields.get(name) != after.fields.get(name)]
