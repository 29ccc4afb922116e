"""Decides whether a file's bytes are code that a person wrote, and makes them UTF-8."""

from kb.base.errors import Unreadable
from kb.base.text import decode_as_saved, unix_lines

_MINIFIED_BYTES_PER_LINE = 500
_MINIFIED_BYTES = 2000


def as_source(data: bytes) -> bytes:
    source = unix_lines(decode_as_saved(data)[0].lstrip("\ufeff")).encode()
    if len(source) > max(_MINIFIED_BYTES, _MINIFIED_BYTES_PER_LINE * source.count(b"\n")):
        raise Unreadable("the file is minified")
    return source
