"""One reader's hold on an up-to-date database. Damage, whenever it shows, is mended by building again."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.symbols.database import Damaged, alone, connect, create, database_path, discard
from kb.index.symbols.fresh import refresh
from kb.index.symbols.seeding import copy_closest
from kb.index.symbols.siblings import Siblings
from kb.index.symbols.worktree import require_top

_FAILURES = (sqlite3.DatabaseError, Damaged)


class Session:
    def __init__(self, repository: Repository, progress: Progress, *, rebuild: bool) -> None:
        self._git, self._top, self._progress = repository.git, require_top(repository), progress
        self._path = database_path(repository.cache_dir, self._top)
        self._database: sqlite3.Connection | None = None
        self._siblings = Siblings(repository.cache_dir, self._top)
        self._rebuild = rebuild
        self._may_copy = not rebuild

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        def answer() -> list[Any]:
            return self._opened().execute(query, values).fetchall()

        try:
            return answer()
        except _FAILURES:
            self.close()
        with alone(self._path):
            # Another process may have mended it meanwhile.
            try:
                return answer()
            except _FAILURES as error:
                self.close()
                discard(self._path, error)
                # The damage may have come with a copy.
                self._may_copy = False
            return answer()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _opened(self) -> sqlite3.Connection:
        if not self._database:
            self._siblings.enrol()
            if not self._path.is_file():
                create(self._path, self._copy_into)
                self._siblings.clear_away(self._path.parent)
            self._database = connect(self._path)
            self._database.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -32000")
            refresh(self._database, self._git, self._top, self._progress, rebuild=self._rebuild)
            # All answers then come from one state, whatever other processes write.
            self._database.execute("BEGIN")
        return self._database

    def _copy_into(self, draft: Path) -> bool:
        return self._may_copy and copy_closest(self._siblings.counterparts(self._path), self._git, draft)
