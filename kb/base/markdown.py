"""Makes stored text inert in the Markdown of a forge."""

import re

from kb.base.text import printable

# Forges look for references after they have rendered the Markdown, so a backslash does not stop one. This does.
_WORD_JOINER = "\u2060"
_MARKUP = r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])"
_BLOCK_START = r"^(?:(?=[-+=/:])|\d+(?=[.)](?: |$)))"
_BEFORE_A_JOINER = (
    # People, issues, and GitLab's merge requests, epics, labels, milestones, snippets and alerts.
    r"[@#!&~%$^](?=[\w\"])",
    r"(?i:\bG[HL])(?=-\d)",
    # Addresses, which become links and may close an issue; and emoji.
    r":(?=//|[\w+-]+:)",
    r"(?i:\bwww)(?=\.)",
    # GitLab's inline diffs, and its references in brackets.
    r"[\[{](?=[+-]|\w+:)",
    # A keyword that would close an issue in an outside tracker.
    r"(?i:\b(?=clos|fix|resolv|implement)\w)(?=\w+:? +(?:issues? +)?[A-Z]\w*-\d)",
)


def plain(text: str) -> str:
    """One line that shows as it was written, and mentions, links, closes and commands nothing."""
    joined = re.sub("|".join(_BEFORE_A_JOINER), rf"\g<0>{_WORD_JOINER}", _one_line(text))
    return re.sub(_BLOCK_START, r"\g<0>\\", _escaped(joined), count=1)


def code(text: str) -> str:
    """Inline code, also for a cell of a table."""
    line = _one_line(text)
    if not line:
        return ""
    # Between backticks, a bar either ends the cell or shows its backslash outside a table.
    if "|" in line:
        return "<code>" + re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", line) + "</code>"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"{fence}{line}{fence}"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _escaped(text: str) -> str:
    return re.sub(_MARKUP, r"\\\g<0>", text)
