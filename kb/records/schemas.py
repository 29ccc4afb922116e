"""The JSON Schema of each kind of file, generated from its type."""

import json

import msgspec

from kb.records.graph import Node
from kb.records.tasks import Plan
from kb.records.types import Header, LedgerEntry, Mark, Settings

_TYPES = {
    "record": Header,
    "node": Node,
    "ledger-entry": LedgerEntry,
    "mark": Mark,
    "settings": Settings,
    "tasks": Plan,
}


def schema_files() -> dict[str, str]:
    """The content of schemas/, by file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": json.dumps(dialect | msgspec.json.schema(described), indent=2) + "\n"
        for name, described in _TYPES.items()
    }
