"""Keeps the outside text in a commit message from speaking for kb, or giving orders to a forge."""

import re

from kb.base.text import printable, unix_lines

# It does not show, and no forge reads a reference through it.
_JOINER = "\u2060"
_BEFORE_A_JOINER = (
    # People, issues and merge requests.
    r"(?<!\w)@(?=\w)|[#!](?=\d)|\bG[HL](?=-\d)",
    # A keyword that closes an issue by its address, or in an outside tracker.
    r"\b(?=clos|fix|resolv|implement)\w(?=\w+:? +(?:issues? +)?(?:https?:|\w+-\d))",
    # It would let a proposal through without its checks.
    r"\[(?=(?:skip|no)[ _-](?:ci|actions)\]|(?:ci|actions)[ _-]skip\])",
)
# What kb, git or a forge reads from the start of a line. git ignores all that follows its line of scissors.
_MEANINGFUL_LINE = (
    r"^(?=[ \t]*(?:(?:Kb-[\w-]+|[\w-]+-by|Author|skip-checks)[ \t]*:|See merge request|This reverts commit|---)"
    r"|.*-- >8 --)"
)


def inert(text: str) -> str:
    joined = re.sub("|".join(_BEFORE_A_JOINER), rf"\g<0>{_JOINER}", printable(unix_lines(text)), flags=re.IGNORECASE)
    return re.sub(_MEANINGFUL_LINE, "> ", joined, flags=re.IGNORECASE | re.MULTILINE)


def as_worded(text: str) -> str:
    """For showing a message again."""
    return text.replace(_JOINER, "")
