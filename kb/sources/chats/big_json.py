"""Reads a JSON document of any size, one value at a time."""

import io
import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from typing import Any

import ijson

from kb.sources.chats.conversation import TURN_LETTERS

Read = Callable[[int], bytes]

_CHUNK_BYTES = 1 << 16
# An escaped letter takes six bytes.
_STRING_BYTES = 6 * TURN_LETTERS
_UP_TO_OPEN_STRING = re.compile(rb'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
_INSIDE_STRING = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_WHOLE_ESCAPES = re.compile(rb"(?:[^\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+")
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


class Broken(Exception):
    """The document is cut off, or is not JSON."""


class OneLine:
    """Reads a file as far as the end of the line that it stands in. `start` is what was read of that line already."""

    def __init__(self, file: io.BufferedIOBase, start: bytes = b"") -> None:
        self.has_ended = False
        self._file, self._start = file, io.BytesIO(start)

    def read(self, size: int) -> bytes:
        if self.has_ended:
            return b""
        piece = self._start.read(size) or self._file.readline(size)
        self.has_ended = piece.endswith(b"\n")
        return piece

    def skip_rest(self) -> None:
        while self.read(_CHUNK_BYTES):
            pass


def values_at(read: Read, paths: Container[str], openings: Container[str] = ()) -> Iterator[tuple[str, Any]]:
    """Each value at one of the dotted paths, where `item` stands for any place in a list. Nothing else is kept.

    Where an object opens at one of `openings`, that path comes with None.
    """
    builder, building = None, ""
    try:
        for path, event, value in ijson.parse(_Tamed(read), use_float=True):
            if builder is not None:
                builder.event(event, value)
                if path == building and event in ("end_map", "end_array"):
                    yield path, builder.value
                    # The builder is in a cycle with its value, which would wait for the collector.
                    builder.containers.clear()
                    builder = None
            elif path in paths and event in ("start_map", "start_array"):
                builder, building = ijson.ObjectBuilder(), path
                builder.event(event, value)
            elif path in paths:
                yield path, value
            elif event == "start_map" and path in openings:
                yield path, None
    except (ijson.JSONError, UnicodeError) as error:
        raise Broken from error


def with_strings_cut(read: Read, most_bytes: int) -> bytes | None:
    """The document, or None if it is too large even so."""
    kept = bytearray()
    # One that is cut off stays so, and whoever parses it reports that.
    with suppress(Broken):
        for piece in _pieces(read):
            kept += piece
            if len(kept) > most_bytes:
                return None
    return bytes(kept)


class _Tamed:
    """The same document with its endless strings cut, and without the half letters that the parser refuses."""

    def __init__(self, read: Read) -> None:
        self._pieces = _pieces(read)

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        text = next(filter(None, self._pieces), b"").decode(errors="replace").removeprefix("\ufeff")
        if "\\ud" in text or "\\uD" in text:
            text = _ESCAPE.sub(lambda escape: escape[1] or "\ufffd", text)
        return text.encode()


def _pieces(read: Read) -> Iterator[bytes]:
    """No piece ends inside a string."""
    held = b""
    while chunk := read(_CHUNK_BYTES):
        held += chunk
        end = _end_of(_UP_TO_OPEN_STRING, held)
        yield held[:end]
        held = held[end:]
        if len(held) > _STRING_BYTES:
            yield held[: _end_of(_WHOLE_ESCAPES, held[:_STRING_BYTES])] + b'"'
            held = _after_string(held[1:], read)
    yield held


def _after_string(held: bytes, read: Read) -> bytes:
    while not (held := held[_end_of(_INSIDE_STRING, held) :]).startswith(b'"'):
        if not (chunk := read(_CHUNK_BYTES)):
            raise Broken
        held += chunk
    return held[1:]


def _end_of(pattern: re.Pattern[bytes], data: bytes) -> int:
    found = pattern.match(data)
    return found.end() if found else 0
