"""Follows a plan through the edits of its file, so that what a person approves is the plan as it then stood."""

import re
from typing import Any

from kb.sources.chats.values import clip, text_at

# An edit may begin anywhere in the front matter.
_FRONT_MATTER = re.compile(r"\A(?:---\n)?(?:(?:\w+:| ).*\n)*+(?:---(?:\n|\Z)|(?:\w+:| +[-\w]).*\Z|\Z)")
_HEADING = re.compile(r"^#+ ", re.MULTILINE)


def revised_plan(plan: str, arguments: Any, file_name: re.Pattern[str]) -> str:
    """The plan after a call of a tool. Where a rewrite cannot be followed it is empty, not outdated."""

    def first(*names: str) -> str:
        return next(filter(None, (text_at(arguments, name) for name in names)), "")

    if not file_name.search(first("path", "file_path", "relativeWorkspacePath")):
        return plan
    old, new = first("old_string", "old_str"), first("new_string", "new_str")
    if not old:
        return clip(_body(first("file_text", "contents"))) or plan
    if old in plan:
        return clip(plan.replace(old, new, 1))
    if span := _span_of(_body(old), plan):
        return clip(plan[: span.start] + _body(new) + plan[span.stop :])
    return "" if _HEADING.search(_body(old)) else plan


def _body(text: str) -> str:
    return _FRONT_MATTER.sub("", text).strip()


def _span_of(text: str, plan: str) -> slice | None:
    """By letters alone, since Cursor lays a plan's Markdown out anew when it saves it."""
    places = [place for place, letter in enumerate(plan) if letter.isalpha()]
    letters = "".join(filter(str.isalpha, text))
    first = "".join(filter(str.isalpha, plan)).find(letters)
    if not letters or first < 0:
        return None
    start, stop = places[first], places[first + len(letters) - 1] + 1
    while start and not (plan[start - 1].isalpha() or plan[start - 1] == "\n"):
        start -= 1
    while stop < len(plan) and not (plan[stop].isalpha() or plan[stop] == "\n"):
        stop += 1
    return slice(start, stop)
