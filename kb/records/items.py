"""Lets each edge and each endpoint of a node count as a field of its own, so that it is judged and merged alone."""

from collections.abc import Mapping
from typing import Any

from kb.records.types import CHAT

EVIDENCE = "evidence"
SOURCES = "sources"
# The lists whose items are fields, with the keys that tell one item from another.
_IDENTITY = {"edges": ("kind", "to"), "endpoints": ("route",), "leads": ("kind", "name")}


def flatten(values: Mapping[str, Any]) -> dict[str, Any]:
    """`edges` becomes `edges/calls cart` and so on. A list that is not well formed stays one field."""
    fields = {}
    for name, value in values.items():
        items = _items(name, value) if name in _IDENTITY else None
        fields.update({name: value} if items is None else items)
    return fields


def gather(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of `flatten`. None stands for a field that is gone."""
    values: dict[str, Any] = {}
    for name, value in fields.items():
        if value is not None and is_item(name):
            values.setdefault(name.partition("/")[0], []).append(value)
        elif value is not None:
            values[name] = value
    return values


def is_item(name: str) -> bool:
    return "/" in name and name.partition("/")[0] in _IDENTITY


def fact_in(name: str, value: Any) -> Any:
    """A field less its evidence. Evidence supports a fact, and a change in it alone is no news."""
    if name in (EVIDENCE, "same_as"):
        return None
    if (name, value) == ("grounding", "corroborated"):
        return "stated"
    if name == SOURCES and isinstance(value, list | tuple):
        # A chat that says the same again is evidence too.
        return [*value[:1], *(source for source in value[1:] if not source["path"].startswith(CHAT))]
    return {key: item for key, item in value.items() if key != EVIDENCE} if value and is_item(name) else value


def evidence_in(name: str, value: Any) -> list[Any]:
    return list((value if name == EVIDENCE else value.get(EVIDENCE) if value and is_item(name) else None) or ())


def _items(name: str, value: Any) -> dict[str, Any] | None:
    if not isinstance(value, list | tuple) or not all(isinstance(item, dict) for item in value):
        return None
    items = {f"{name}/{' '.join(str(item.get(key)) for key in _IDENTITY[name])}": item for item in value}
    return items if len(items) == len(value) else None
