"""Reads the audit: past runs, their calls, and what was spent today."""

import datetime
from dataclasses import dataclass
from typing import Literal

from kb.agents.audit import INTERRUPTED, OK, Audit, open_audit
from kb.agents.caps import Cap, daily_cap
from kb.base.errors import KbError
from kb.base.user_settings import UserSettings

# An unfinished run is still going, or was killed.
RunOutcome = Literal["done", "partial", "failed", "stopped", "interrupted", "unfinished"]

_RUNS = "SELECT id, started, project, command, ended, stopped, answered, cached, failed, skipped FROM runs"
_CALLS = "SELECT started, agent, version, model, result, input_tokens, output_tokens, cost, seconds FROM calls"


@dataclass(frozen=True)
class PastCall:
    started: datetime.datetime
    agent: str
    version: int
    model: str
    result: str
    input_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float | None


@dataclass(frozen=True, kw_only=True)
class PastRun:
    id: str
    started: datetime.datetime
    seconds: float | None
    project: str | None
    command: str
    outcome: RunOutcome
    stopped: str | None
    models: list[str]
    calls: int
    failed_calls: int
    # These four count inputs.
    answered: int
    cached: int
    failed: int
    skipped: int
    input_tokens: int
    output_tokens: int
    cost: float
    unpriced_tokens: int


def recent_runs(project: str | None, count: int | None) -> list[PastRun]:
    """The newest first. Without a project, those of all."""
    with open_audit(writing=False) as audit:
        clauses = "WHERE ? IS NULL OR project = ? ORDER BY started DESC LIMIT ?"
        return [run for run, _ in _read(audit, clauses, project, project, count or -1)]


def find_run(prefix: str) -> tuple[PastRun, list[PastCall]]:
    with open_audit(writing=False) as audit:
        found = _read(audit, "WHERE instr(id, ?) = 1 ORDER BY started DESC LIMIT 5", prefix.lower())
    if not found:
        raise KbError(f"There is no run {prefix!r}.", "`kb runs --all` lists them.")
    if len(found) > 1:
        raise KbError(f"{prefix!r} fits more than one run: {', '.join(run.id for run, _ in found)}.", "Type more.")
    return found[0]


def todays_caps(settings: UserSettings) -> tuple[Cap, Cap]:
    """In dollars, and in tokens."""
    with open_audit(writing=False) as audit:
        spent = audit.spent_today()
    return daily_cap(settings, spent, in_money=True), daily_cap(settings, spent, in_money=False)


def _read(audit: Audit, clauses: str, *values: object) -> list[tuple[PastRun, list[PastCall]]]:
    found = []
    for row in audit.database.execute(f"{_RUNS} {clauses}", values).fetchall():
        id, started, project, command, ended, stopped, answered, cached, failed, skipped = row
        rows = audit.database.execute(f"{_CALLS} WHERE run = ? ORDER BY id", (id,))
        calls = [PastCall(_moment(begun), *rest) for begun, *rest in rows]
        run = PastRun(
            id=id,
            started=_moment(started),
            seconds=ended and round(ended - started, 3),
            project=project,
            command=command,
            outcome=_outcome(ended, stopped, answered, failed),
            stopped=stopped,
            models=list(dict.fromkeys(call.model for call in calls)),
            calls=len(calls),
            failed_calls=sum(call.result != OK for call in calls),
            answered=answered,
            cached=cached,
            failed=failed,
            skipped=skipped,
            input_tokens=sum(call.input_tokens for call in calls),
            output_tokens=sum(call.output_tokens for call in calls),
            cost=round(sum(call.cost or 0.0 for call in calls), 6),
            unpriced_tokens=sum(call.input_tokens + call.output_tokens for call in calls if call.cost is None),
        )
        found.append((run, calls))
    return found


def _outcome(ended: float | None, stopped: str | None, answered: int, failed: int) -> RunOutcome:
    if stopped:
        return "interrupted" if stopped == INTERRUPTED else "stopped"
    if ended is None:
        return "unfinished"
    return "done" if not failed else "partial" if answered else "failed"


def _moment(timestamp: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(int(timestamp)).astimezone()
