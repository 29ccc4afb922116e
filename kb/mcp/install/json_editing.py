"""Edits JSON in place, with the comments and trailing commas that editors allow.

Those are blanked in a copy of the same length, in which the standard parser then finds where each value lies.
"""

import json
import re
from typing import Any, NamedTuple

from kb.base.errors import Unreadable
from kb.mcp.install.syntax import Keys, line_end

_STRING = r'"(?:[^"\\\r\n]++|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*[\s\S]*?\*/")
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_COMMA = re.compile(r"\s*,")
_REST_OF_LINE = re.compile(r"(?:[ \t]*+(?>//[^\r\n]*|/\*[\s\S]*?\*/))*+[ \t]*(?=[\r\n])")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int
    comma: int | None


class _Container(NamedTuple):
    opening: int
    closing: int
    items: list[_Item]

    def find(self, key: str | int) -> _Item | None:
        """Of two with one name the last counts, as it does for the clients."""
        return next((item for item in reversed(self.items) if item.key == key), None)


def read(text: str) -> dict[str, Any]:
    plain = _plain(text)
    try:
        data = json.loads(plain) if plain.strip() else {}
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON ({error.msg.removesuffix(' at')})", error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise Unreadable("it nests too deeply, or holds too long a number") from error
    if not isinstance(data, dict):
        raise Unreadable("it does not hold a JSON object")
    return data


def is_strict(text: str) -> bool:
    return _plain(text) == text


def put(text: str, keys: Keys, value: Any) -> str:
    if not _blanked(_COMMENT, text).strip():
        newline = line_end(text)
        text += newline * (text[-1:] not in "\r\n") + "{}" + newline
    container, (key, *missing) = _reach(text, keys)
    for name in reversed(missing):
        value = {name: value}
    if item := container.find(key):
        return text[: item.value] + json.dumps(value) + text[item.end :]
    return _append(text, container, key, value)


def drop(text: str, keys: Keys) -> str:
    container, (key, *_) = _reach(text, keys)
    item = container.find(key)
    assert item
    position = container.items.index(item)
    after = text[item.end :] if item.comma is None else text[item.end : item.comma] + text[item.comma + 1 :]
    before, after = _without_gap(text[: item.start], after)
    if item.comma is None and position and (comma := container.items[position - 1].comma):
        before = before[:comma] + before[comma + 1 :]
    if not before[container.opening + 1 :].strip() and after.lstrip().startswith(("]", "}")):
        before, after = before.rstrip(), after.lstrip()
    text = before + after
    has_twin = isinstance(key, str) and any(other.key == key for other in container.items[:position])
    return drop(text, keys) if has_twin else text


def _without_gap(before: str, after: str) -> tuple[str, str]:
    """The two sides of a removed item, without the spaces or the line that it leaves empty."""
    starts_line = _indent_before(before, len(before)) is not None
    rest = after.lstrip(" \t")
    if starts_line and rest.startswith(("\r", "\n")):
        return before.rstrip(" \t").removesuffix("\n").removesuffix("\r"), rest
    may_follow_comment = starts_line and "//" in _line_up_to(before, len(before.rstrip()))
    if rest.startswith(("]", "}")) and not may_follow_comment:
        return before.rstrip(), after
    if not starts_line and rest.startswith(("\r", "\n", "/")):
        return before.rstrip(" \t"), after
    return before, rest


def _plain(text: str) -> str:
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _reach(text: str, keys: Keys) -> tuple[_Container, Keys]:
    """The innermost container on the way that exists, and the keys that are left from there."""
    with_commas = _blanked(_COMMENT, text)
    plain = _blanked(_TRAILING_COMMA, with_commas)
    container = _container_at(plain.index("{"), plain, with_commas)
    while len(keys) > 1 and (item := container.find(keys[0])):
        container, keys = _container_at(item.value, plain, with_commas), keys[1:]
    return container, keys


def _container_at(opening: int, plain: str, with_commas: str) -> _Container:
    def next_token(position: int) -> int:
        between = _BETWEEN.match(plain, position)
        return between.end() if between else position

    items: list[_Item] = []
    start = next_token(opening + 1)
    while plain[start] not in "]}":
        key, key_end = _DECODER.raw_decode(plain, start) if plain[opening] == "{" else (len(items), start)
        value = next_token(key_end)
        _, end = _DECODER.raw_decode(plain, value)
        comma = _COMMA.match(with_commas, end)
        items.append(_Item(key, start, value, end, comma.end() - 1 if comma else None))
        start = next_token(end)
    return _Container(opening, start, items)


def _append(text: str, container: _Container, key: str | int, value: Any) -> str:
    """The new item is laid out like the one before it, and comes after that one's comment."""
    label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    newline, step = line_end(text), _indent_step(text)
    if not container.items:
        outer = _indent_of_line(text, container.opening)
        inside = text[container.opening + 1 : container.closing].rstrip()
        added = f"\n{outer}{step}{label}{_laid_out(value, outer + step, step)}\n{outer}".replace("\n", newline)
        return text[: container.opening + 1] + inside + added + text[container.closing :]
    last = container.items[-1]
    end, own_comma = (last.end, "") if last.comma is None else (last.comma + 1, ",")
    head = text[:end] + "," * (last.comma is None)
    indent = _indent_before(text, last.start)
    if indent is None:
        return f"{head} {label}{json.dumps(value)}{own_comma}{text[end:]}"
    comment = _REST_OF_LINE.match(text, end, container.closing)
    place = comment.end() if comment else end
    added = f"\n{indent}{label}{_laid_out(value, indent, step)}{own_comma}".replace("\n", newline)
    return head + text[end:place] + added + text[place:]


def _laid_out(value: Any, indent: str, step: str) -> str:
    """A key to a line, and a list on one line."""
    if not isinstance(value, dict):
        return json.dumps(value)
    inner = indent + step
    lines = (f"{inner}{json.dumps(key)}: {_laid_out(item, inner, step)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _line_up_to(text: str, position: int) -> str:
    return text[max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1 : position]


def _indent_before(text: str, position: int) -> str | None:
    """None unless a line starts there."""
    line = _line_up_to(text, position)
    return None if line.strip() else line


def _indent_of_line(text: str, position: int) -> str:
    line = _line_up_to(text, position)
    return line.removesuffix(line.lstrip())


def _indent_step(text: str) -> str:
    found = re.search(r'[\r\n]([ \t]+)"', text)
    return found[1] if found else "  "
