"""Writes ordinary values exactly as ruamel.yaml does, many times faster. A scan writes two files for each record."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml.resolver import VersionedResolver

# Text that needs no quotes, unless it reads as another type.
_ORDINARY = re.compile(r"[A-Za-z0-9](?:[!\"$-9;-~]|:(?=[!-~])| (?=[!\"$-~]))*+")
_LONGEST_KEY = 100
_LONGEST_VALUE = 10_000
# By first letter, the library's own patterns for numbers, dates and the like.
_OTHER_TYPES = VersionedResolver().versioned_resolver


class _Unusual(Exception):
    pass


def plain_mapping(values: dict[Any, Any]) -> str | None:
    """None if any part needs the library."""
    try:
        return "\n".join(_mapping_lines(values)) + "\n"
    except _Unusual:
        return None


def _mapping_lines(values: dict[Any, Any]) -> Iterator[str]:
    if not values:
        raise _Unusual
    for key, value in values.items():
        name = _scalar(key, _LONGEST_KEY)
        if type(value) in (dict, list) and value:
            yield f"{name}:"
            yield from (f"  {line}" for line in (_mapping_lines if type(value) is dict else _list_lines)(value))
        else:
            yield f"{name}: {_scalar(value)}"


def _list_lines(items: list[Any]) -> Iterator[str]:
    for item in items:
        first, *others = _mapping_lines(item) if type(item) is dict else [_scalar(item)]
        yield f"- {first}"
        yield from (f"  {line}" for line in others)


def _scalar(value: Any, longest: int = _LONGEST_VALUE) -> str:
    if type(value) in (int, bool, datetime.date):
        return str(value).lower()
    if type(value) is str and len(value) <= longest and _ORDINARY.fullmatch(value):
        is_misread = any(pattern.match(value) for _, pattern in _OTHER_TYPES.get(value[0], ()))
        return f"'{value}'" if is_misread else value
    raise _Unusual
