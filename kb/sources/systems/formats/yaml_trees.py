"""Reads other people's YAML, with its aliases, merge keys and many documents. Each scalar remembers its line."""

from collections.abc import Iterator
from typing import Any

from kb.base.errors import Unreadable
from kb.base.limits import MAX_NESTING
from kb.sources.systems.settings import MAX_VALUE, Entry, quote
from kb.sources.trees import items, mapping

# Counted with every alias written out.
_MAX_VALUES = 300_000
# Schemas of custom resources nest far deeper than a record does.
_MAX_DEPTH = 3 * MAX_NESTING
_TEMPLATE = "the file is a template, and not YAML until it is filled in"


class Scalar(str):
    line: str = ""


def read_documents(text: str) -> list[Any]:
    """Mappings, lists, `Scalar`s and None."""
    import yaml

    try:
        return _Builder(text).documents(yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in (error.problem or ""):
            # libyaml looks ahead, and may meet its own, higher limit first.
            raise Unreadable(f"values are nested more than {_MAX_DEPTH} deep", line) from error
        is_template = "{{" in text or "{%" in text
        raise Unreadable(_TEMPLATE if is_template else f"invalid YAML: {error.problem}", line) from error
    except yaml.YAMLError as error:
        raise Unreadable("a control character is not allowed in YAML") from error


class _Builder:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._deepest = 0

    def documents(self, events: Iterator[Any]) -> list[Any]:
        return [self._value(next(events), events, 0) for event in events if _kind(event) == "DocumentStart"]

    def _value(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        line = event.start_mark.line + 1
        if _kind(event) == "Alias":
            if event.anchor not in self._anchors:
                raise Unreadable(f"invalid YAML: the alias `{event.anchor}` is not defined", line)
            value, size, height = self._anchors[event.anchor]
            self._count(size, depth + height, line)
            return value
        before, deepest, self._deepest = self._values, self._deepest, depth
        # A long text counts as several values, since each alias of it is copied and searched again.
        self._count(1 + len(getattr(event, "value", "")) // 100, depth, line)
        value = self._scalar(event) if _kind(event) == "Scalar" else self._collection(event, events, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return value

    def _count(self, size: int, depth: int, line: int) -> None:
        self._values += size
        self._deepest = max(self._deepest, depth)
        if depth > _MAX_DEPTH:
            raise Unreadable(f"values are nested more than {_MAX_DEPTH} deep", line)
        if self._values > _MAX_VALUES:
            raise Unreadable(f"the file holds more than {_MAX_VALUES:,} values", line)

    def _scalar(self, event: Any) -> Scalar | None:
        if not event.style and event.value in ("", "~", "null"):
            return None
        scalar = Scalar(event.value)
        number = event.start_mark.line + (event.style in ("|", ">"))
        scalar.line = quote(self._lines[min(number, len(self._lines) - 1)], scalar[:40])
        return scalar

    def _collection(self, start: Any, events: Iterator[Any], depth: int) -> Any:
        values = []
        while not _kind(event := next(events)).endswith("End"):
            values.append(self._value(event, events, depth))
        if _kind(start) == "SequenceStart":
            return values
        merged: dict[str, Any] = {}
        for key, value in zip(values[::2], values[1::2], strict=True):
            if isinstance(key, dict):
                raise Unreadable(_TEMPLATE, start.start_mark.line + 1)
            if key == "<<":
                for base in items(value):
                    merged = mapping(base) | merged
            elif isinstance(key, str):
                merged[key] = value
        return merged


def _kind(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")


def entry_of(key: str, value: Any) -> Entry:
    if isinstance(value, Scalar):
        return Entry(str(key), value[:MAX_VALUE], value.line)
    return Entry(str(key), None, key.line if isinstance(key, Scalar) else key)


def assignments(tree: Any) -> list[Entry]:
    """From a mapping, or from a list of `KEY=value`."""
    if isinstance(tree, dict):
        return [entry_of(key, value) for key, value in tree.items()]
    pairs = ((item, *str(item).partition("=")) for item in items(tree) if isinstance(item, Scalar))
    return [Entry(key, value[:MAX_VALUE] if equals else None, item.line) for item, key, equals, value in pairs]


def flattened(tree: Any, key: str = "") -> Iterator[Entry]:
    """Each scalar under its dotted key. The items of a list share its key."""
    if isinstance(tree, dict):
        for name, value in tree.items():
            yield from flattened(value, f"{key}.{name}" if key else name)
    elif isinstance(tree, list):
        for value in tree:
            yield from flattened(value, key)
    elif tree is not None:
        yield entry_of(key, tree)
