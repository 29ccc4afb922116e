"""Every request with its tokens and cost, and none of its text. It is the user's, so it spans their repositories."""

import datetime
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from kb.agents.models import Spend
from kb.agents.outcome import Usage
from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import printable
from kb.base.user_settings import audit_path

OK = "ok"
# What a request is until its reply comes. If none ever does, it goes on counting for the most that it could cost.
UNANSWERED = "unanswered"

INTERRUPTED = "The run was interrupted."

_BUSY_SECONDS = 60
_TABLES = """
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, started REAL, project TEXT, command TEXT, ended REAL, stopped TEXT,
    answered INTEGER, cached INTEGER, failed INTEGER, skipped INTEGER
);
CREATE TABLE IF NOT EXISTS calls (
    id INTEGER PRIMARY KEY, run TEXT, started REAL, agent TEXT, version INTEGER, model TEXT, result TEXT,
    input_tokens INTEGER, output_tokens INTEGER, cost REAL, seconds REAL
);
CREATE INDEX IF NOT EXISTS calls_by_time ON calls (started);
CREATE INDEX IF NOT EXISTS calls_by_run ON calls (run);
"""
_SPENT = "SELECT TOTAL(cost), TOTAL(CASE WHEN cost IS NULL THEN input_tokens + output_tokens END) FROM calls"


@dataclass(frozen=True)
class Run:
    id: str
    started: float
    project: str | None
    command: str


@dataclass(frozen=True)
class Spent:
    cost: float
    unpriced_tokens: int


class Audit:
    """One transaction on the audit."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def spent_in(self, run: Run) -> Spent:
        return self._spent("run = ?", run.id)

    def spent_today(self) -> Spent:
        midnight = datetime.datetime.combine(datetime.date.today(), datetime.time())
        return self._spent("started >= ?", midnight.timestamp())

    def begin_call(self, run: Run, started: float, agent: str, version: int, model: str, most: Spend) -> int:
        row = (run.id, started, agent, version, model, UNANSWERED, most.input_tokens, most.output_tokens, most.cost)
        added = self.database.execute("INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", row)
        return added.lastrowid or 0

    def end_call(self, call: int, result: str, spend: Spend, seconds: float) -> None:
        self.database.execute(
            "UPDATE calls SET result = ?, input_tokens = ?, output_tokens = ?, cost = ?, seconds = ? WHERE id = ?",
            (result, spend.input_tokens, spend.output_tokens, spend.cost, seconds, call),
        )

    def keep_run(self, run: Run, usage: Usage, ended: float | None) -> None:
        """`ended` is None while there is work under way, and so stays None if the process is killed."""
        row = (*astuple(run), ended, usage.stopped, usage.answered, usage.cached, usage.failed, usage.skipped)
        self.database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _spent(self, condition: str, value: object) -> Spent:
        cost, tokens = self.database.execute(f"{_SPENT} WHERE {condition}", (value,)).fetchone()
        return Spent(cost, int(tokens))


@contextmanager
def open_audit(*, writing: bool = True) -> Iterator[Audit]:
    """A writer has it alone, so that two processes cannot both spend the last of a cap."""
    path = audit_path()
    if writing:
        path.parent.mkdir(parents=True, exist_ok=True)
    place: Path | str = path if writing or path.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(place, timeout=_BUSY_SECONDS, isolation_level=None)) as database, database:
            database.executescript(_TABLES)
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield Audit(database)
    except sqlite3.DatabaseError as error:
        raise KbError(
            f"The audit of model calls cannot be used: {error}: {path}",
            "No model is called without it. If it is damaged, move it away; today's spending then counts from zero.",
        ) from error


def project_of(repository: Repository) -> str:
    """The same for all of a repository's worktrees."""
    folder = repository.common_dir.resolve()
    return printable(str(folder.parent if folder.name == ".git" else folder))
