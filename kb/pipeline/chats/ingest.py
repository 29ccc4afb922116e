"""The ingest: conversations in, one proposal out. Other commands can write while it reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from kb.agents.runtime import Runtime
from kb.base.errors import KbError, Unreadable
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.closeness import Closeness
from kb.pipeline.chats.findings import REASONS, Outcome, Reading, Reason, source_path
from kb.pipeline.chats.ignoring import ignored_chats
from kb.pipeline.chats.reader import Reader
from kb.pipeline.chats.reconcile import Reconciliation, Tally
from kb.pipeline.paying import WAITING_LIMIT, ready_to_pay
from kb.query.chats import chats_for
from kb.records import layout
from kb.records.types import Problem
from kb.sources.chats.layout import Found, problem_with
from kb.sources.chats.reading import each_once
from kb.store.proposal import Proposal
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer


@dataclass(frozen=True, kw_only=True)
class Request:
    # Without any, the project's conversations in the tools' own stores.
    paths: Sequence[Path] = ()
    limit: int = WAITING_LIMIT
    dry_run: bool = False
    # None if the branch must exist already.
    start: Start | None = None


@dataclass
class Ingest:
    proposal: Proposal
    tally: Tally
    # The conversations that were read now, and not known from an earlier run.
    read: list[Reading]
    unchanged: int
    ignored: int
    places: list[str]
    problems: list[Problem]
    notes: list[str]

    @property
    def windows(self) -> dict[str, int]:
        counts = Counter(verdict.outcome for reading in self.read for verdict in reading.verdicts)
        return {outcome: counts[outcome] for outcome in get_args(Outcome)}

    @property
    def no_window_is_finished(self) -> bool:
        return 0 < self.windows["unfinished"] == sum(self.windows.values())

    @property
    def discarded(self) -> dict[Reason, int]:
        counts = Counter(discard.reason for reading in self.read for discard in reading.all_discards)
        return {reason: counts[reason] for reason in REASONS}

    @property
    def failures(self) -> Counter[str]:
        """How many windows are unfinished, for each reason."""
        return Counter(one.reason for reading in self.read for one in reading.verdicts if one.outcome == "unfinished")


def ingest(repository: Repository, request: Request, runtime: Runtime | None, progress: Progress = silently) -> Ingest:
    found, writer = _gathered(repository, request.paths), Writer(repository, request.start)
    chats = [chat for chat in found.chats if not chat.is_subagent]
    closeness = Closeness(repository, dry=request.dry_run)
    with ready_to_pay(writer, layout.CHATS, command="ingest", dry_run=request.dry_run):
        ignored = ignored_chats(repository)
        reader = Reader(repository, runtime, closeness, progress, dry=request.dry_run)
        readings = reader.read([chat for chat in chats if source_path(chat) not in ignored])
    if request.paths and reader.problems and not readings:
        raise KbError(str(reader.problems[0]), *map(str, reader.problems[1:]))

    def propose(store: Store) -> tuple[Proposal, Tally]:
        proposal = Proposal(store, layout.CHATS)
        proposal.require_agreement()
        outcome = Reconciliation(proposal, readings, closeness, request.limit)
        proposal.amend(outcome.changes)
        if not request.dry_run:
            proposal.save()
        return proposal, outcome.tally

    proposal, tally = propose(Store(repository, dry=True)) if request.dry_run else writer.run(propose)
    problems = [*found.problems, *reader.problems, *(one for reading in reader.fresh for one in reading.problems)]
    return Ingest(
        proposal=proposal,
        tally=tally,
        read=reader.fresh,
        unchanged=len(readings) - len(reader.fresh),
        ignored=sum(source_path(chat) in ignored for chat in chats),
        places=found.places,
        problems=[*problems, *proposal.proposed.problems],
        notes=[closeness.note] if closeness.note and tally.new else [],
    )


def _gathered(repository: Repository, paths: Sequence[Path]) -> Found:
    """Of several named files, one that cannot be read does not stop the others."""
    if not paths:
        return chats_for(repository)
    found, failures = Found(), []
    for path in paths:
        try:
            one = chats_for(repository, [path])
        except Unreadable as error:
            failures.append(error)
            one = Found(problems=[problem_with(path, error)])
        found = Found(found.chats + one.chats, found.places + one.places, found.problems + one.problems)
    if failures and not found.chats:
        raise KbError(failures[0].message, *(failure.message for failure in failures[1:]))
    found.chats = each_once(found.chats)
    return found
