"""Starts a worktree's database from another's. The usual update then finds what differs."""

import sqlite3
from contextlib import closing
from pathlib import Path

from kb.base.git import Git
from kb.index.symbols.database import connect
from kb.index.symbols.siblings import closest
from kb.index.symbols.worktree import staged_blobs


def copy_closest(candidates: list[Path], git: Git, draft: Path) -> bool:
    """Returns whether it did."""
    if not candidates or not (source := closest(candidates, _blobs_in, staged_blobs(git))):
        return False
    try:
        # A backup is of one committed state, whatever the owner is writing.
        with closing(connect(source)) as original, closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            original.backup(copy)
    except sqlite3.DatabaseError:
        return False
    return True


def _blobs_in(path: Path) -> dict[str, str]:
    try:
        with closing(connect(path)) as database:
            return dict(database.execute("SELECT path, hash FROM files WHERE hash != ''"))
    except sqlite3.DatabaseError:
        # Its owner will mend it.
        return {}
