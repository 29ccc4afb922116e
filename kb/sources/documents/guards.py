"""Refuses files that cannot be read, or would take too long to parse."""

import re

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.base.text import decode_text

MAX_LINES = 30_000
MAX_TABLE_CELLS = 60_000

_FENCE_OR_CONFLICT = re.compile(r"^(?:[ \t]*(```|~~~)|(<{7}|>{7})(?: |$))", re.M)


def readable_text(data: bytes) -> str:
    if len(data) > MAX_DOCUMENT_BYTES:
        raise Unreadable(f"the file is larger than {MAX_DOCUMENT_BYTES // 2**20} MB")
    text = decode_text(data)
    if re.match(r"version https://git-lfs\.\S+\noid ", text):
        raise Unreadable("the file is a Git LFS pointer, and its content is not in git")
    return text


def check_parsable(text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"the document has more than {MAX_LINES:,} lines", MAX_LINES + 1)
    check_cells(text.count("|"))
    if line := _conflict_line(text):
        raise Unreadable("the file has merge conflict markers left in it", line)


def check_cells(count: int) -> None:
    if count > MAX_TABLE_CELLS:
        raise Unreadable(f"the document's tables have more than {MAX_TABLE_CELLS:,} cells")


def _conflict_line(text: str) -> int | None:
    """Markers inside a code fence are taken as an example."""
    fence = ""
    opened = None
    for match in _FENCE_OR_CONFLICT.finditer(text):
        if mark := match[1]:
            fence = "" if mark == fence else fence or mark
        elif match[2] == "<" * 7 and not fence:
            opened = match.start()
        elif match[2] and opened is not None:
            return text.count("\n", 0, opened) + 1
    return None
