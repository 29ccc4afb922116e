"""Reads YAML quickly and without surprises.

Every scalar stays text, and the type that it is meant for converts it. So `no` is never false, and a commit id is never
a number. Values are built from libyaml's events, which is fast and lets aliases and deep nesting be refused early.
"""

from collections.abc import Iterator
from typing import Any

import yaml

from kb.base.errors import Unreadable
from kb.base.limits import MAX_NESTING

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_NO_BREAK_SPACE = "this line has a no-break space where YAML needs a plain one; type its spaces again"

Events = Iterator[Any]


def read_mapping(text: str, first_line: int = 1) -> tuple[dict[str, Any], dict[str, int]]:
    """The top-level mapping, and the line of each of its keys. Keys with no value are None."""
    lines: dict[str, int] = {}
    try:
        values = _document(yaml.parse(text, Loader=_LOADER), lines)
    except Unreadable as error:
        raise Unreadable(_pasted(text, error.line) or error.message, error.line + first_line) from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        line = mark.line if mark else 0
        raise Unreadable(_pasted(text, line) or _explain(error), line + first_line) from error
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + first_line
        raise Unreadable("a control character is not allowed in YAML", line) from error
    return values, {key: line + first_line for key, line in lines.items()}


def _document(events: Events, lines: dict[str, int]) -> dict[str, Any]:
    next(events)
    if isinstance(next(events), yaml.StreamEndEvent):
        return {}
    start = next(events)
    if not isinstance(start, yaml.MappingStartEvent):
        raise Unreadable("expected lines of the form `key: value`", start.start_mark.line)
    values = _mapping(events, 1, lines)
    next(events)
    if not isinstance(after := next(events), yaml.StreamEndEvent):
        raise Unreadable("a second YAML document is not allowed here", after.start_mark.line)
    return values


def _mapping(events: Events, depth: int, lines: dict[str, int]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        if not isinstance(key, yaml.ScalarEvent):
            raise Unreadable("a key must be plain text", key.start_mark.line)
        if not key.style and key.value.startswith("\xa0"):
            raise Unreadable(_NO_BREAK_SPACE, key.start_mark.line if key.start_mark else 0)
        if key.value in values:
            raise Unreadable(f"`{key.value}` is given twice", key.start_mark.line if key.start_mark else 0)
        lines[key.value] = key.start_mark.line if key.start_mark else 0
        values[key.value] = _value(next(events), events, depth)
    return values


def _value(event: Any, events: Events, depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and event.value in _NULLS else event.value
    line = event.start_mark.line
    if isinstance(event, yaml.AliasEvent):
        raise Unreadable("YAML aliases are not allowed; put quotes around a value that begins with `*`", line)
    if depth >= MAX_NESTING:
        raise Unreadable(f"values are nested more than {MAX_NESTING} deep", line)
    if isinstance(event, yaml.MappingStartEvent):
        return _mapping(events, depth + 1, {})
    items = []
    while not isinstance(item := next(events), yaml.SequenceEndEvent):
        items.append(_value(item, events, depth + 1))
    return items


def _pasted(text: str, row: int) -> str:
    """The cause, where it is what copying from a web page leaves on that line."""
    line = "".join(text.split("\n")[row : row + 1])
    if line.startswith("```"):
        return "invalid YAML: remove the ``` lines around it"
    return _NO_BREAK_SPACE if ":\xa0" in line or line.lstrip(" -").startswith("\xa0") else ""


def _explain(error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or "cannot be parsed"
    if "nesting depth" in problem:
        # libyaml looks ahead, and may meet its own, higher limit first.
        return f"values are nested more than {MAX_NESTING} deep"
    if "mapping values are not allowed" in problem:
        return "invalid YAML: put quotes around a value that contains `: `"
    if error.context and "alias" in error.context:
        return "invalid YAML: put quotes around a value that begins with `*`"
    return f"invalid YAML: {problem}"
