"""The ingest: conversations in, one proposal out. Other commands can write while it reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from kb.base.errors import KbError, Unreadable
from kb.base.locks import taking_turns
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.closeness import Closeness
from kb.pipeline.chats.findings import REASONS, Outcome, Reading, Readings, Reason, source_path
from kb.pipeline.chats.ignoring import ignored_chats
from kb.pipeline.chats.reconcile import Reconciliation, Tally
from kb.pipeline.chats.transcript import Transcript
from kb.query.chats import chats_for, project_of
from kb.records import layout
from kb.records.types import Problem
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import Found, problem_with
from kb.sources.chats.reading import each_once
from kb.store.proposal import Proposal
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer

if TYPE_CHECKING:
    from kb.agents.runtime import Runtime
    from kb.pipeline.chats.examining import Job

WAITING_LIMIT = 20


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
    warnings: list[str]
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


def ingest(
    repository: Repository, request: Request, runtime: "Runtime | None", progress: Progress = silently
) -> Ingest:
    found, writer = _gathered(repository, request.paths), Writer(repository, request.start)
    # Whatever would stop the proposal must show before a model is paid.
    if not request.dry_run:
        writer.run(lambda store: Proposal(store, layout.CHATS).require_agreement())
    warnings, closeness = list(map(str, writer.prepared.warnings)), Closeness(repository, dry=request.dry_run)
    ignored = ignored_chats(repository)
    chats = [chat for chat in found.chats if not chat.is_subagent]
    reader = _Reader(repository, runtime, closeness, progress, dry=request.dry_run)
    # Two ingests at once would pay twice for each window.
    with nullcontext() if request.dry_run else taking_turns(repository.common_dir / "kb-ingest.lock"):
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
        warnings=warnings,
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


class _Reader:
    def __init__(
        self, repository: Repository, runtime: "Runtime | None", closeness: Closeness, progress: Progress, *, dry: bool
    ) -> None:
        self.fresh: list[Reading] = []
        self.problems: list[Problem] = []
        self._project, self._cache = project_of(repository), Readings(repository.cache_dir, writable=not dry)
        self._runtime, self._closeness, self._progress = runtime, closeness, progress

    def read(self, chats: Sequence[Chat]) -> list[Reading]:
        recipe = self._recipe()
        self._cache.require_room()
        cached = ((chat, self._cache.of(chat)) for chat in chats)
        known = {source_path(chat): one for chat, one in cached if one and _still_holds(one, chat, recipe)}
        # The latest come first, in case a cap stops the model.
        transcripts = self._transcripts([chat for chat in reversed(chats) if source_path(chat) not in known])
        if self._runtime:
            self._examine(self._runtime, transcripts)
        else:
            for _ in transcripts:
                pass
        for reading in self.fresh:
            reading.recipe = recipe
            if earlier := self._cache.of(reading.chat):
                reading.follow(earlier)
            self._cache.keep(known.setdefault(source_path(reading.chat), reading))
        return [known[path] for path in map(source_path, chats) if path in known]

    def _recipe(self) -> str:
        if self._runtime is None:
            return ""
        from kb.pipeline.chats.examining import recipe_of

        return recipe_of(self._runtime)

    def _transcripts(self, chats: Sequence[Chat]) -> Iterator[Transcript]:
        for chat in self._progress(chats, "Reading conversations"):
            try:
                transcript = Transcript(chat, self._project)
            except Unreadable as error:
                self.problems.append(problem_with(chat.path, error))
            else:
                self.fresh.append(transcript.reading)
                yield transcript

    def _examine(self, runtime: "Runtime", transcripts: Iterator[Transcript]) -> None:
        from kb.pipeline.chats.examining import examine, window_letters
        from kb.pipeline.chats.repeats import EarlierWindows

        recipe, letters = self._recipe(), window_letters(runtime)
        verdicts = (verdict for one in self._cache.all() if one.recipe == recipe for verdict in one.verdicts)
        jobs = (job for transcript in transcripts for job in self._jobs(transcript, letters))
        examine(jobs, runtime, EarlierWindows(verdicts, self._closeness), self._progress)

    def _jobs(self, transcript: Transcript, letters: int) -> Iterator["Job"]:
        from kb.pipeline.chats.examining import Job

        try:
            yield from (Job(transcript, window) for window in transcript.windows(letters))
        except Unreadable as error:
            self.problems.append(problem_with(transcript.chat.path, error))
            self.fresh.remove(transcript.reading)


def _still_holds(reading: Reading, chat: Chat, recipe: str) -> bool:
    """Without a model there is nothing to add to what one has found."""
    is_unchanged = (reading.chat.path, reading.chat.version) == (chat.path, chat.version)
    return is_unchanged and (not recipe or (reading.recipe == recipe and reading.is_finished))
