"""Reads another program's SQLite database so that nothing in its folder is made, changed or removed."""

import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.big_json import with_strings_cut
from kb.sources.chats.layout import Sample, version_of
from kb.sources.chats.lines import parse_json

_PATIENCE_SECONDS = 0.5
_WAL_MARK = slice(18, 19)
# A larger value has its strings cut.
_PLAIN_VALUE_BYTES = 4 << 20
_CUT_VALUE_BYTES = 32 << 20


class Database:
    """Damage is reported and ends only the query that met it, so that all else can still be read."""

    def __init__(self, connection: sqlite3.Connection, report: Callable[[str], None]) -> None:
        self._connection, self._report = connection, report
        self.faults = 0

    def report(self, message: str) -> None:
        self.faults += 1
        self._report(message)

    @cached_property
    def tables(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def rows(self, query: str, *arguments: object) -> Iterator[Any]:
        try:
            # Not `yield from`, which would close the cursor when the connection may be closed already.
            for row in self._connection.execute(query, arguments):  # noqa: UP028
                yield row
        except sqlite3.Error as error:
            self._report_damage(error)

    def content(self, table: str, key: str, columns: tuple[str, str] = ("key", "value")) -> bytes:
        """What a table of keys and values has for the key. It is empty where there is nothing."""
        keys, values = columns
        query = f"SELECT rowid FROM {table} WHERE {keys} = ? AND typeof({values}) IN ('text', 'blob')"
        for (row,) in list(self.rows(query, key)) if table in self.tables else ():
            try:
                with self._connection.blobopen(table, values, row, readonly=True) as blob:
                    is_small = len(blob) <= _PLAIN_VALUE_BYTES
                    content = blob.read() if is_small else with_strings_cut(blob.read, _CUT_VALUE_BYTES)
            except sqlite3.Error as error:
                self._report_damage(error)
                break
            if content is None:
                self.report(
                    f"{key} is too large (over {_CUT_VALUE_BYTES >> 20} MiB with its texts cut), and was skipped"
                )
            return content or b""
        return b""

    def document(self, table: str, key: str) -> Any:
        content = self.content(table, key)
        document = parse_json(content) if content else None
        if document is None and content not in (b"", b"null"):
            self.report(f"{key} is not JSON, and was skipped")
        return document

    def setting(self, key: str) -> Any:
        """An editor keeps its sign-in in the same table, so that is only ever asked for one key."""
        return self.document("ItemTable", key)

    def _report_damage(self, error: sqlite3.Error) -> None:
        self.report(f"the database was read only in part: {error}")


@contextmanager
def opened(path: Path | str, problems: list[Problem]) -> Iterator[Database]:
    def report(message: str) -> None:
        if (problem := Problem(str(path), None, message)) not in problems:
            problems.append(problem)

    try:
        connection = _open(Path(path).resolve(), report)
    except sqlite3.Error as error:
        raise Unreadable(f"{path} is a database that cannot be opened: {error}.") from error
    with closing(connection):
        yield Database(connection, report)


def is_database_with(sample: Sample, sign: Callable[[Database], object]) -> bool:
    if not sample.start.startswith(b"SQLite format 3\0"):
        return False
    with opened(sample.path, []) as database:
        return bool(sign(database))


def version_of_database(path: Path) -> str:
    return version_of(path, _beside(path, "-wal"))


def _open(path: Path, report: Callable[[str], None]) -> sqlite3.Connection:
    log = _beside(path, "-wal")
    has_log = log.exists() and log.stat().st_size > 0
    with path.open("rb") as file:
        uses_log = file.read(_WAL_MARK.stop)[_WAL_MARK] == b"\2"
    # Even a read-only connection makes the -wal and -shm files where they are missing.
    if not (has_log or uses_log) or (log.exists() and _beside(path, "-shm").exists()):
        try:
            return _connect(path, "mode=ro&readonly_shm=1")
        except sqlite3.OperationalError as error:
            report(f"{error}, so its newest changes may be missing")
    if has_log:
        return _connect(_private_copy(path, version_of_database(path)).path, "mode=ro")
    return _connect(path, "immutable=1")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    database = sqlite3.connect(f"{path.as_uri()}?{options}", uri=True, timeout=_PATIENCE_SECONDS)
    database.text_factory = lambda data: data.decode(errors="replace")
    try:
        # Without this, SQLite refuses the whole of a file that was cut short. The connection still cannot write.
        database.execute("PRAGMA writable_schema = ON")
        database.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except sqlite3.Error:
        database.close()
        raise
    return database


class _Copy:
    """SQLite reads a log only through a -shm file, which it may make here."""

    def __init__(self, original: Path) -> None:
        folder = Path(tempfile.mkdtemp(prefix="kb-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = folder / original.name
        for ending in ("", "-wal"):
            shutil.copyfile(_beside(original, ending), _beside(self.path, ending))


@lru_cache(maxsize=2)
def _private_copy(path: Path, _version: str) -> _Copy:
    return _Copy(path)


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)
