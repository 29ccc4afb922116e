"""Plays a session's changes back. Any of them may alter any request, so the requests wait in a scratch database."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

from kb.base.errors import Unreadable
from kb.sources.chats.copilot.changes import DELETE, PUSH, REQUEST_FIELDS, SET, Change
from kb.sources.chats.values import Json, list_at, object_at

Exchange = tuple[Json, Iterable[Json]]

# The place of a request's own fields, before the parts of its response.
_FIELDS = -1
_PLACES = range(1 << 31)
_BULK = ("edits", "uris", "baseUri")


def replayed(changes: Iterable[Change]) -> Iterator[Exchange]:
    """Each request that is left at the end, with the parts of its response."""
    try:
        # With no name, it is in memory until it grows large, and then in a file that nobody else can open.
        with closing(sqlite3.connect("")) as scratch:
            session = _Session(scratch)
            for change in changes:
                session.apply(change)
            yield from session.exchanges()
    except sqlite3.OperationalError as error:
        raise Unreadable(f"A session cannot be played back in the temporary folder: {error}.") from error


class _Session:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._run = scratch.execute
        self._run("CREATE TABLE rows (request, part, value, PRIMARY KEY (request, part))")

    def apply(self, change: Change) -> None:
        if any(isinstance(step, int) and step not in _PLACES for step in (*change.path, change.keep)):
            return
        items = list_at(change.value) if change.kind != DELETE else []
        keep = change.keep if change.kind == PUSH else 0
        match change.path:
            case ["requests"]:
                start = self._next("max(request) FROM rows") if keep is None else keep
                self._run("DELETE FROM rows WHERE request >= ?", (start,))
                for place, request in enumerate(items, start):
                    self._set_request(place, request)
            case ["requests", int(place)]:
                self._set_request(place, change.value)
            case ["requests", int(place), "response"]:
                self._push_parts(place, items, keep)
            case ["requests", int(place), "response", int(part), *inner]:
                self._edit(place, part, change._replace(path=inner))
            case ["requests", int(place), field, *inner] if field in REQUEST_FIELDS:
                self._edit(place, _FIELDS, change._replace(path=[field, *inner]))

    def exchanges(self) -> Iterator[Exchange]:
        for (place,) in self._run("SELECT DISTINCT request FROM rows ORDER BY request"):
            parts = self._run("SELECT value FROM rows WHERE request = ? AND part >= 0 ORDER BY part", (place,))
            yield self._get(place, _FIELDS), (json.loads(value) for (value,) in parts)

    def _set_request(self, place: int, request: Any) -> None:
        self._put(place, _FIELDS, {name: value for name, value in object_at(request).items() if name in REQUEST_FIELDS})
        self._push_parts(place, list_at(request, "response"), 0)

    def _push_parts(self, place: int, parts: list[Any], keep: int | None) -> None:
        start = self._next("max(part) FROM rows WHERE request = ?", place) if keep is None else keep
        self._run("DELETE FROM rows WHERE request = ? AND part >= ?", (place, start))
        for number, part in enumerate(parts, start):
            self._put(place, number, {name: value for name, value in object_at(part).items() if name not in _BULK})

    def _edit(self, place: int, part: int, change: Change) -> None:
        holder = [self._get(place, part)]
        *way, last = [0, *change.path]
        target: Any = holder
        # The line that made the path may have been damaged, and that has been reported.
        with suppress(LookupError, TypeError):
            for step in way:
                target = target[step]
            if change.kind == PUSH:
                target[last] = list_at(target[last])[: change.keep] + list_at(change.value)
            else:
                target[last] = change.value if change.kind == SET else None
        self._put(place, part, object_at(holder[0]))

    def _next(self, highest: str, *arguments: int) -> int:
        (last,) = self._run(f"SELECT {highest}", arguments).fetchone()
        return 0 if last is None else int(last) + 1

    def _get(self, place: int, part: int) -> Json:
        row = self._run("SELECT value FROM rows WHERE request = ? AND part = ?", (place, part)).fetchone()
        return object_at(json.loads(row[0])) if row else {}

    def _put(self, place: int, part: int, value: Json) -> None:
        self._run("REPLACE INTO rows VALUES (?, ?, ?)", (place, part, json.dumps(value)))
