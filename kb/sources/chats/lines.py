"""Reads a log of JSON lines in bounded memory, as far as it can be read."""

import codecs
import io
import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.archives import DAMAGED_ARCHIVE, archive_fault, is_packed, open_bytes
from kb.sources.chats.conversation import TURN_LETTERS
from kb.sources.chats.values import Json

FIRST_RECORDS = 50

_PIECE_BYTES = 1 << 16
_END_BYTES = 1 << 17
# A longer line has its strings cut. An escaped letter takes six bytes, so a whole turn still fits in each.
_PLAIN_LINE_BYTES = 4 << 20
_STRING_BYTES = 6 * TURN_LETTERS
_CUT_LINE_BYTES = 32 << 20
_DAMAGE_REPORTED = 10
_STRING_BODY = re.compile(rb'(?:[^"\\]++|\\u[^"\\]{4}|\\[^u])*+')


def read_lines(path: Path | str, problems: list[Problem]) -> Generator[tuple[int, Json], None, None]:
    """Each line's number and object. A last line that is still being written is left for the next run."""
    number = damaged = 0
    try:
        with open_bytes(path) as file:
            while line := file.readline(_PLAIN_LINE_BYTES):
                number += 1
                ended, fault = line.endswith(b"\n"), "this line is not a JSON object"
                if not ended and len(line) == _PLAIN_LINE_BYTES:
                    line, ended = _cut_line(line, file)
                    fault = (
                        fault
                        if line
                        else f"this line is too large (over {_CUT_LINE_BYTES >> 20} MiB with its texts cut)"
                    )
                elif line.isspace():
                    continue
                if isinstance(record := parse_json(line), dict):
                    yield number, record
                elif records := _run_together(line):
                    yield from ((number, record) for record in records)
                elif (ended or not line) and (damaged := damaged + 1) <= _DAMAGE_REPORTED:
                    problems.append(Problem(str(path), number, f"{fault}, and was skipped"))
    except DAMAGED_ARCHIVE as error:
        problems.append(Problem(str(path), number + 1, f"{archive_fault(error)} here"))
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {error.strerror or error}.") from error
    if damaged > _DAMAGE_REPORTED:
        problems.append(Problem(str(path), None, f"{damaged - _DAMAGE_REPORTED:,} more lines were skipped"))


def first_records(path: Path | str, count: int = FIRST_RECORDS) -> list[Json]:
    """The objects at the top of a file, by which it is recognised."""
    with closing(read_lines(path, [])) as lines:
        return [record for _, record in islice(lines, count)]


def last_records(path: Path) -> list[Json]:
    """The objects at the end of a file. A compressed one gives none, since all of it would have to be unpacked."""
    if is_packed(path):
        return []
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, io.SEEK_END) - _END_BYTES))
        return [record for line in file.read(_END_BYTES).split(b"\n") if isinstance(record := parse_json(line), dict)]


def parse_json(data: bytes | str) -> Any:
    """None where it is not JSON. A byte-order mark, bad bytes and half a surrogate pair are put up with."""
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        pass
    if isinstance(data, bytes):
        data = data.removeprefix(codecs.BOM_UTF8).decode("utf-8", "replace")
    try:
        return json.loads(data, strict=False)
    except (ValueError, RecursionError):
        return None


def _run_together(line: bytes) -> list[Json]:
    """The objects on a line that holds several, because the break between them was not written."""
    text, at, records = line.decode("utf-8", "replace").strip(), 0, []
    try:
        while text.startswith("{", at):
            record, at = json.JSONDecoder().raw_decode(text, at)
            records.append(record)
    except (ValueError, RecursionError):
        return []
    return records if at == len(text) else []


def _cut_line(start: bytes, file: io.BufferedIOBase) -> tuple[bytes, bool]:
    """The line with its long strings cut, or nothing if it is still too large; and whether it had an end."""
    kept, rest = bytearray(), b""
    # How much of the string that is open has been kept.
    in_string: int | None = None
    ended = False
    for piece in _pieces(start, file):
        ended = piece.endswith(b"\n")
        piece, rest, at = rest + piece, b"", 0
        while at < len(piece) and len(kept) <= _CUT_LINE_BYTES:
            if in_string is None:
                quote = piece.find(b'"', at)
                end, in_string = (len(piece), None) if quote < 0 else (quote + 1, 0)
                kept += piece[at:end]
                at = end
                continue
            end = body.end() if (body := _STRING_BODY.match(piece, at)) else at
            if in_string < _STRING_BYTES:
                kept += piece[at:end]
                in_string += end - at
            if piece[end : end + 1] != b'"':
                # An escape that the next piece completes.
                rest = piece[end : end + 5]
                break
            kept += b'"'
            in_string, at = None, end + 1
    return bytes(kept) if len(kept) <= _CUT_LINE_BYTES else b"", ended


def _pieces(start: bytes, file: io.BufferedIOBase) -> Iterator[bytes]:
    for at in range(0, len(start), _PIECE_BYTES):
        yield start[at : at + _PIECE_BYTES]
    while piece := file.readline(_PIECE_BYTES):
        yield piece
        if piece.endswith(b"\n"):
            return
