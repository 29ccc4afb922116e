"""Reads a VS Code session, whether it is one object or a log, as the changes that build it up from nothing."""

from collections.abc import Generator, Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from kb.records.types import Problem
from kb.sources.chats.archives import DAMAGED_ARCHIVE, archive_fault, open_bytes
from kb.sources.chats.big_json import Broken, OneLine, Read, values_at
from kb.sources.chats.lines import read_lines
from kb.sources.chats.values import list_at, number_at

SNAPSHOT, SET, PUSH, DELETE = range(4)
SESSION_FIELDS = ("sessionId", "creationDate", "customTitle", "workingDirectory")
REQUEST_FIELDS = (
    "requestId",
    "timestamp",
    "message",
    "confirmation",
    "isSystemInitiated",
    "hiddenFromTranscript",
    "isHidden",
    "shouldBeRemovedOnSend",
    "modeInfo",
)


class Change(NamedTuple):
    kind: int
    path: list[Any]
    value: Any
    # Of a push: the length that the list is cut to first.
    keep: int | None = None


def changes_in(path: Path | str, problems: list[Problem], *, is_log: bool) -> Generator[Change, None, None]:
    # A log is rewritten now and then as one line, which may then be of any size.
    with open_bytes(path) as file:
        try:
            yield from _snapshot(OneLine(file).read, "v.") if is_log else _snapshot(file.read, "")
        except Broken:
            problems.append(Problem(str(path), 1 if is_log else None, "the session is cut off or damaged part way"))
        except DAMAGED_ARCHIVE as error:
            problems.append(Problem(str(path), None, archive_fault(error)))
    if not is_log:
        return
    skipped: list[Problem] = []
    for number, line in read_lines(path, skipped):
        kind = number_at(line, "kind")
        if number > 1 and kind == SNAPSHOT:
            yield Change(SET, ["requests"], list_at(line, "v", "requests"))
        elif kind in (SET, PUSH, DELETE):
            yield Change(kind, list_at(line, "k"), line.get("v"), number_at(line, "i"))
    problems += (problem for problem in skipped if problem.line != 1)


def _snapshot(read: Read, top: str) -> Iterator[Change]:
    request = f"{top}requests.item"
    of_session = {top + name: name for name in SESSION_FIELDS}
    of_request = {f"{request}.{name}": name for name in REQUEST_FIELDS}
    places, place = count(), 0
    for path, value in values_at(read, {*of_session, *of_request, f"{request}.response.item"}, {request}):
        if path == request:
            place = next(places)
            yield Change(PUSH, ["requests"], [{}])
        elif path in of_session:
            yield Change(SET, [of_session[path]], value)
        elif path in of_request:
            yield Change(SET, ["requests", place, of_request[path]], value)
        else:
            yield Change(PUSH, ["requests", place, "response"], [value])
