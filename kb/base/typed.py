"""Turns the text values of a YAML mapping into a typed object, with errors that a person can act on."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from kb.base.errors import Unreadable

T = TypeVar("T", bound=msgspec.Struct)

_WORDS = {"`str`": "text", "`array`": "a list", "`object`": "`key: value` lines", "`int`": "a whole number"}


def convert(values: Mapping[str, Any], lines: Mapping[str, int], target: type[T]) -> T:
    """Forgives what has one meaning (`Accepted`, one tag without brackets), and names the line of what has not."""
    fields = field_types(target)
    tidy = {}
    for key, value in values.items():
        if key in fields and value is not None:
            tidy[key] = _tidied(value, fields[key])
        elif key not in fields and (meant := key.lower().replace("-", "_").replace(" ", "_")) in fields:
            raise Unreadable(f"`{key}` must be spelled `{meant}`", lines.get(key, 1))
    try:
        return msgspec.convert(tidy, target, strict=False)
    except msgspec.ValidationError as error:
        reason, _, where = str(error).partition(" - at `$.")
        key = re.split(r"\W", where)[0]
        raise Unreadable(_explain(reason, key, tidy.get(key), fields.get(key)), lines.get(key, 1)) from error


@cache
def field_types(target: type[msgspec.Struct]) -> dict[str, inspect.Type]:
    """Each field's type, less its description and the None that makes it optional."""
    described = inspect.type_info(target)
    assert isinstance(described, inspect.StructType)
    return {field.name: _bare(field.type) for field in described.fields}


def is_list(target: type[msgspec.Struct], key: str) -> bool:
    return isinstance(field_types(target)[key], inspect.VarTupleType)


def _bare(described: inspect.Type) -> inspect.Type:
    if isinstance(described, inspect.Metadata):
        return _bare(described.type)
    return _bare(described.types[0]) if isinstance(described, inspect.UnionType) else described


def _tidied(value: Any, expected: inspect.Type) -> Any:
    if isinstance(value, str) and isinstance(expected, inspect.LiteralType):
        return value.strip().lower()
    return [value] if isinstance(value, str) and isinstance(expected, inspect.VarTupleType) else value


def _explain(reason: str, key: str, value: Any, expected: inspect.Type | None) -> str:
    if isinstance(expected, inspect.LiteralType):
        return f"`{key}` is {value!r}, but must be one of: {', '.join(sorted(map(str, expected.values)))}"
    if isinstance(expected, inspect.DateType):
        return f"`{key}` is {value!r}, but must be a date written as YYYY-MM-DD"
    reason = re.sub(r"Object missing required field (`\w+`)", r"\1 is missing", reason).replace(" | null", "")
    for name, words in _WORDS.items():
        reason = reason.replace(name, words)
    return f"`{key}`: {reason[0].lower()}{reason[1:]}" if key else reason
