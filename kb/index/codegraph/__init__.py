"""Exports the symbols as a database that @colbymchenry/codegraph opens."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.codegraph import destination
from kb.index.codegraph.rows import Rows
from kb.index.symbols import Problem, open_symbols
from kb.index.symbols.worktree import require_top


class Exported(NamedTuple):
    path: Path
    files: int
    nodes: int
    edges: int
    unresolved: int
    problems: list[Problem]


def export_codegraph(
    repository: Repository, out: Path | None = None, *, force: bool = False, progress: Progress = silently
) -> Exported:
    top = require_top(repository)
    path = destination.choose(top, out, force=force)
    with open_symbols(repository, progress) as index, closing(sqlite3.connect(":memory:")) as database:
        Rows(database, index, top).write(progress)
        destination.hide_from_git(repository, top, path)
        destination.put(path, database.serialize())
        files, nodes, edges, unresolved = (
            database.execute(f"SELECT count() FROM {table}").fetchone()[0]
            for table in ("files", "nodes", "edges", "unresolved_refs")
        )
        return Exported(path, files, nodes, edges, unresolved, index.problems())
