"""The SQLite file: where it is, its tables, and starting it again."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path

from kb.base.files import remove
from kb.base.locks import PATIENCE_SECONDS, taking_turns
from kb.index.symbols.siblings import name_of

# Raise it with any change to the tables, the queries, the extractor or the resolver.
_VERSION = 5
TABLES = ("files", "outlines", "symbols", "links", "reads")
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
-- `stamp` is what the file system said of the file. `hash` is git's blob id, and is empty for a file that was not read.
-- A manifest has no `family`.
CREATE TABLE files (
    path TEXT PRIMARY KEY, stamp TEXT, hash TEXT, family TEXT, problem TEXT, problem_line INTEGER, keys TEXT
) WITHOUT ROWID;
CREATE TABLE outlines (path TEXT PRIMARY KEY, bindings BLOB, refs BLOB);
CREATE TABLE symbols (
    path TEXT, name TEXT, kind TEXT, line INTEGER, end_line INTEGER, signature TEXT, docstring TEXT, last_name TEXT
);
CREATE INDEX symbols_by_path ON symbols (path);
CREATE INDEX symbols_by_name ON symbols (last_name);
-- `kind` is call, import or inherit. An unresolved reference has no target.
CREATE TABLE links (path TEXT, kind TEXT, source TEXT, line INTEGER, name TEXT, target_path TEXT, target TEXT);
CREATE INDEX links_by_path ON links (path);
CREATE INDEX links_by_target ON links (target_path, target) WHERE target_path IS NOT NULL;
-- What resolving `path` read of `origin`.
CREATE TABLE reads (path TEXT, origin TEXT, keys BLOB);
CREATE INDEX reads_by_path ON reads (path);
CREATE INDEX reads_by_origin ON reads (origin);
"""
_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")


class Damaged(Exception):
    """The database holds something that kb did not write."""


def database_path(cache_dir: Path, top: Path) -> Path:
    """Each worktree has its own."""
    return cache_dir / "symbols" / f"{name_of(top)}-{_VERSION}.sqlite"


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=PATIENCE_SECONDS, isolation_level=None, uri=True)


def alone(path: Path) -> AbstractContextManager[None]:
    """Held while the file is made or replaced. SQLite's own locks guard all else."""
    return taking_turns(path.with_suffix(".lock"))


def discard(path: Path, cause: Exception) -> None:
    """Unless `cause` is trouble with the disk, which starting again would not mend."""
    if getattr(cause, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
        raise OSError(f"{cause}: {path}") from cause
    _remove(path)


def create(path: Path, copy_into: Callable[[Path], bool]) -> None:
    """It starts empty, unless `copy_into` can fill the file that it is given."""
    with alone(path):
        if path.is_file():
            return
        draft = path.with_suffix(".draft")
        _remove(draft)
        _remove(path)
        if not copy_into(draft):
            _remove(draft)
            with closing(sqlite3.connect(draft)) as database:
                database.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
        draft.replace(path)


def _remove(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        remove(path.with_name(path.name + ending))
