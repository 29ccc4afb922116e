"""The words in which a changed field is shown."""

import json
from typing import Any

from kb.query.history.fields import FieldChange

_LONGEST_VALUE = 70
_CONTEXT_WORDS = 3


def in_brief(field: FieldChange) -> str:
    """Its name, with its values only where they take a word or two."""
    if "/" in field.name or (field.name in ("status", "current") and field.before is not None):
        return in_full(field)
    return field.name


def in_full(field: FieldChange) -> str:
    name, before, after = field.name, field.before, field.after
    if "/" in name:
        family, _, item = name.partition("/")
        return f"{'+' if before is None else '-' if after is None else '~'}{family.removesuffix('s')} {item}"
    if isinstance(before or [], list) and isinstance(after or [], list) and name != "current":
        old, new = before or [], after or []
        items = [
            *(f"+{_short(one)}" for one in new if one not in old),
            *(f"-{_short(one)}" for one in old if one not in new),
        ]
        return f"{name}: {', '.join(items) or 'reordered'}"
    if isinstance(before, str) and isinstance(after, str) and max(len(before), len(after)) > _LONGEST_VALUE:
        before, after = _from_the_difference(before, after)
    return f"{name}: {_short(before)} → {_short(after)}"


def _from_the_difference(before: str, after: str) -> tuple[str, str]:
    old, new = before.split(), after.split()
    same = next(
        (place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    start = max(0, same - _CONTEXT_WORDS)
    opening = "… " if start else ""
    return opening + " ".join(old[start:]), opening + " ".join(new[start:])


def _short(value: Any) -> str:
    if value is None:
        return "none"
    text = " ".join(value.split()) if isinstance(value, str) else json.dumps(value, default=str)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE].rstrip()}…"
