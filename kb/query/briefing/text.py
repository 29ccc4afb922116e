"""A reply as text, with all that was stored inside a fence that it cannot close."""

import hashlib
import re
from itertools import groupby

from kb.query.briefing.items import Item, Reply

_TAG = "kb-data"
_LOOKS_LIKE_THE_FENCE = re.compile(rf"<(?=[\W_]{{0,8}}{_TAG})", re.IGNORECASE)


def as_text(reply: Reply) -> str:
    commits = reply.commits
    lines = [f"Knowledge {commits.knowledge or 'none'}, code {commits.code or 'none'}."]
    inside = [f"Code is from the working tree {commits.checkout}."] if commits.checkout else []
    for section, items in groupby(reply.items, lambda item: item.section):
        inside += [f"## {section}", *map(_described, items)]
    inside += [f"Note: {note}" for note in reply.notes]
    lines += [reply.notice, fenced("\n".join(inside))] if inside else []
    lines += ["Nothing was found."] if not (reply.items or reply.cut) else []
    lines += [f"Cut: {reply.cut}"] if reply.cut else []
    lines += [f"Go on with cursor {reply.next_cursor}"] if reply.next_cursor else []
    return "\n".join(lines)


def fenced(text: str) -> str:
    """No text can hold its own hash, and none is left looking like the fence either."""
    text = _LOOKS_LIKE_THE_FENCE.sub("‹", text)
    tag = f"{_TAG}-{int(hashlib.sha256(text.encode()).hexdigest(), 16) % 10**8:08}"
    return f"<{tag}>\n{text}\n</{tag}>"


def _described(item: Item) -> str:
    replaced = f"REPLACED by {', '.join(item.replaced_by)}" if item.replaced_by else ""
    marks = [replaced, "STALE" * item.stale, "NOT REVIEWED" * item.pending]
    facts = [item.status, item.date, item.grounding, item.source, *marks]
    lines = [f"{item.title} [{item.id}]" if item.title else item.id, "; ".join(filter(None, facts))]
    # Indented, a stored line cannot pass for another item or a heading.
    return "- " + "\n  ".join([*lines, *item.text.splitlines()])
