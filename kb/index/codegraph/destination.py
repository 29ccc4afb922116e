"""Puts the database in its place, without harming another or showing up in `git status`."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.base.links import without_planted_link
from kb.base.repository import Repository
from kb.index.codegraph.rows import AUTHOR, AUTHOR_KEY

_FOLDER = ".codegraph"


def choose(top: Path, out: Path | None, *, force: bool) -> Path:
    path = without_planted_link(out).resolve() if out else top / _FOLDER / "codegraph.db"
    if path.resolve() != path:
        raise KbError(f"{path} lies behind a link, and links are not followed.", "Name a file with --out.")
    if path.exists() and not path.is_file():
        raise KbError(f"{path} is not a file.", "Name a file with --out.")
    if path.exists() and not force and not _is_ours(path):
        raise KbError(f"kb did not write {path}.", "Add --force to replace it, or name another file with --out.")
    return path


def put(path: Path, content: bytes) -> None:
    # SQLite would replay the old database's journal into the new one.
    for ending in ("-wal", "-shm", "-journal"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
    replace_file(path, content)


def hide_from_git(repository: Repository, top: Path, path: Path) -> None:
    if not path.is_relative_to(top):
        return
    # codegraph keeps other files beside its database.
    hidden = (path.parent if path.parent.name == _FOLDER else path).relative_to(top).as_posix()
    repository.hide(re.sub(r"[\\*?\[ ]", r"\\\g<0>", hidden))


def _is_ours(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
            authors = database.execute("SELECT value FROM project_metadata WHERE key = ?", (AUTHOR_KEY,)).fetchall()
    except sqlite3.DatabaseError:
        return False
    return authors == [(AUTHOR,)]
