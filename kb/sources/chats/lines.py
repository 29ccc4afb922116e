"""Reads a log of JSON lines in bounded memory, as far as it can be read."""

import codecs
import io
import json
from collections.abc import Generator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.archives import DAMAGED_ARCHIVE, archive_fault, is_packed, open_bytes
from kb.sources.chats.big_json import OneLine, with_strings_cut
from kb.sources.chats.values import Json

FIRST_RECORDS = 50

_END_BYTES = 1 << 17
# A longer line has its strings cut.
_PLAIN_LINE_BYTES = 4 << 20
_CUT_LINE_BYTES = 32 << 20
_TOO_LARGE = f"too large (over {_CUT_LINE_BYTES >> 20} MiB with its texts cut)"
_DAMAGE_REPORTED = 10


def read_lines(path: Path | str, problems: list[Problem]) -> Generator[tuple[int, Json], None, None]:
    """Each line's number and object. A last line that is still being written is left for the next run."""
    number = damaged = 0
    try:
        with open_bytes(path) as file:
            while line := file.readline(_PLAIN_LINE_BYTES):
                number += 1
                ended = line.endswith(b"\n")
                if not ended and len(line) == _PLAIN_LINE_BYTES:
                    line, ended = _cut_line(line, file)
                elif line.isspace():
                    continue
                if isinstance(record := parse_json(line), dict):
                    yield number, record
                elif records := _run_together(line):
                    yield from ((number, record) for record in records)
                elif (ended or not line) and (damaged := damaged + 1) <= _DAMAGE_REPORTED:
                    fault = "not a JSON object" if line else _TOO_LARGE
                    problems.append(Problem(str(path), number, f"this line is {fault}, and was skipped"))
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
    lines = last_bytes(path, _END_BYTES).split(b"\n")
    return [record for line in lines if isinstance(record := parse_json(line), dict)]


def last_bytes(path: Path, count: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, io.SEEK_END) - count))
        return file.read(count)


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
    line = OneLine(file, start)
    kept = with_strings_cut(line.read, _CUT_LINE_BYTES)
    line.skip_rest()
    return kept or b"", line.has_ended
