"""Reads a file of the working tree, within the limits."""

import hashlib
from pathlib import Path

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES, read_up_to
from kb.index.symbols.worktree import LINK, SUBMODULE, storable

SYNTAX_ERROR = "a syntax error, so some of the file may be missed"


def read_code(top: Path, path: str, stamp: str) -> bytes:
    if stamp == LINK:
        raise Unreadable("links are not followed")
    if stamp == SUBMODULE:
        raise Unreadable("a submodule or nested repository is not read. Run kb inside it for its code")
    if storable(path) != path:
        raise Unreadable("the file's name is not UTF-8")
    try:
        data = read_up_to(top / path, MAX_CODE_BYTES)
    except OSError as error:
        raise Unreadable(f"the file cannot be opened: {error.strerror}") from error
    if len(data) > MAX_CODE_BYTES:
        raise Unreadable(f"the file is larger than {MAX_CODE_BYTES // 2**20} MiB")
    return data


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
