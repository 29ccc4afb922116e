"""Remembers results by the content that they came from, in SQLite. Losing the file only costs time."""

import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from kb.base.files import remove

T = TypeVar("T")
R = TypeVar("R")

_KEYS_PER_QUERY = 900
_BUSY_SECONDS = 60


class Memo(Generic[T]):
    """One table of results. `name` includes the version of whatever makes them."""

    def __init__(self, folder: Path, name: str, result: type[T], *, writable: bool = True) -> None:
        self._path = folder / "memos" / f"{name}.sqlite"
        self._decoder = msgspec.msgpack.Decoder(result)
        self._writable = writable
        self._known: dict[str, T] = {}

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def recall(self, keys: Collection[str]) -> dict[str, T]:
        """The results that are known, of those asked for."""
        wanted = [key for key in keys if key not in self._known]
        if wanted and self._path.exists():
            self._known |= self._use(lambda database: self._select(database, wanted))
        return {key: self._known[key] for key in keys if key in self._known}

    def keep(self, results: Mapping[str, T]) -> None:
        self._known |= results
        if results and self._writable:
            rows = [(_stored(key), msgspec.msgpack.encode(value)) for key, value in results.items()]
            self._use(lambda database: database.executemany("REPLACE INTO memo VALUES (?, ?)", rows))

    def forget(self) -> None:
        self._known.clear()
        remove(self._path)

    def _select(self, database: sqlite3.Connection, keys: list[str]) -> dict[str, T]:
        found: dict[str, T] = {}
        remaining = iter(keys)
        while batch := {_stored(key): key for key in islice(remaining, _KEYS_PER_QUERY)}:
            rows = database.execute(f"SELECT * FROM memo WHERE key IN ({','.join('?' * len(batch))})", list(batch))
            found.update((batch[key], self._decoder.decode(value)) for key, value in rows)
        return found

    def _use(self, action: Callable[[sqlite3.Connection], R]) -> R:
        try:
            return self._connected(self._path, action)
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR")):
                raise OSError(f"{error}: {self._path}") from error
        if not self._writable:
            return self._connected(":memory:", action)
        remove(self._path)
        remove(self._path.with_name(f"{self._path.name}-journal"))
        return self._connected(self._path, action)

    def _connected(self, path: Path | str, action: Callable[[sqlite3.Connection], R]) -> R:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
            return action(database)


def _stored(key: str) -> bytes:
    # A key may hold a file name that is not UTF-8.
    return key.encode("utf-8", "surrogateescape")
