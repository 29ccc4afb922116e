"""Reads the very bytes that the symbol index has read, so that its line numbers hold."""

from pathlib import Path

from kb.base.errors import Unreadable
from kb.index.symbols.contents import blob_id


def read_as_indexed(top: Path, path: str, blob: str) -> bytes:
    try:
        data = (top / path).read_bytes()
    except OSError as error:
        raise Unreadable(f"the file cannot be opened: {error.strerror}") from error
    if blob_id(data) != blob:
        raise Unreadable("the file changed while it was being read")
    return data
