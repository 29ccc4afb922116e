"""Brings the database up to date. While no file has changed, this loads no parser and takes no lock."""

import sqlite3
from pathlib import Path

from kb.base.errors import Unreadable
from kb.base.git import Git
from kb.base.progress import Progress
from kb.index.symbols.contents import blob_id, read_code
from kb.index.symbols.database import TABLES
from kb.index.symbols.worktree import UNSURE, stamps, storable


class _Differences:
    def __init__(self, database: sqlite3.Connection, git: Git, top: Path) -> None:
        stored = {path: rest for path, *rest in database.execute("SELECT path, stamp, hash FROM files")}
        self.changed: dict[str, str] = {}
        self.restamped: list[tuple[str, str]] = []
        for path, stamp in stamps(git, top).items():
            old_stamp, old_hash = stored.pop(storable(path), (None, ""))
            if stamp == old_stamp and stamp != UNSURE:
                continue
            if not old_hash or old_hash != _current_hash(top, path, stamp):
                self.changed[path] = stamp
            elif stamp != UNSURE:
                self.restamped.append((stamp, path))
        self.removed = list(stored)

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed or self.restamped)


def refresh(database: sqlite3.Connection, git: Git, top: Path, progress: Progress, *, rebuild: bool) -> None:
    version = _data_version(database)
    differences = _Differences(database, git, top)
    if not differences and not rebuild:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        for table in TABLES if rebuild else ():
            database.execute(f"DELETE FROM {table}")
        if rebuild or _data_version(database) != version:
            differences = _Differences(database, git, top)
        database.executemany("UPDATE files SET stamp = ? WHERE path = ?", differences.restamped)
        if differences.changed or differences.removed:
            from kb.index.symbols.update import Update

            Update(database, progress).run(top, differences.changed, differences.removed)


def _data_version(database: sqlite3.Connection) -> int:
    """It changes when another process commits."""
    return int(database.execute("PRAGMA data_version").fetchone()[0])


def _current_hash(top: Path, path: str, stamp: str) -> str | None:
    try:
        return blob_id(read_code(top, path, stamp))
    except Unreadable:
        return None
