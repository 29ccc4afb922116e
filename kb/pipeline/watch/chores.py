"""The watcher's work. Each chore compares with the disk, and does nothing and says nothing if all is as it was."""

from collections.abc import Callable, Sequence

from kb.base.errors import KbError
from kb.base.git import GitFailed
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.base.text import counted
from kb.index.code.update import CodeCache
from kb.index.fresh import with_lexical
from kb.index.lexical import folder_of
from kb.index.scope import PENDING, REVIEWED
from kb.index.symbols import SYNTAX_ERROR, open_symbols
from kb.pipeline.scan import scan
from kb.pipeline.watch.log import Log
from kb.records.types import Problem
from kb.store.changes import Change, tally
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer

_PATHS_NAMED = 3

# Proposes the decisions of approved specs, and gives the new changes. Specs are a layer above this one.
SpecProposer = Callable[[Store], tuple[Sequence[Change], Sequence[Problem]]]


class Chores:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._files: dict[str, str] = {}
        self._records: dict[int, int] = {}
        self._scanned: str | None = None
        self._specs_read: str | None = None

    def index_code(self, repository: Repository) -> bool:
        """Returns whether anything changed."""
        if repository.top is None:
            return False
        with open_symbols(repository) as symbols:
            files = symbols.files()
            # Code that is being typed is often not valid yet.
            self._log.warn("files", (problem for problem in symbols.problems() if problem.message != SYNTAX_ERROR))
            changed = sorted({path for path, _ in files.items() ^ self._files.items()})
            if not changed:
                return False
            CodeCache(repository, symbols, silently).read(lambda index: None)
        named = f": {', '.join(changed)}" if len(changed) <= _PATHS_NAMED else ""
        self._log.say("code", f"Indexed {counted(len(changed), 'file')} of code{named}.", files=len(changed))
        self._files = files
        return True

    def index_records(self, repository: Repository) -> bool:
        """Returns whether anything changed."""
        store = Store(repository)
        if not store.tip:
            return False
        # That index exists only where somebody reads what is pending.
        if folder_of(repository, PENDING).exists():
            with_lexical(repository, PENDING, silently, lambda index: None)
        records, state = with_lexical(repository, REVIEWED, silently, lambda index: (index.manifest(), index.state))
        self._log.warn("records", state.problems)
        if records == self._records:
            return False
        self._records = records
        message = f"The index holds {counted(len(records), 'reviewed record')}."
        self._log.say("records", message, records=len(records), commit=state.commit)
        return True

    def propose(self, repository: Repository, progress: Progress) -> None:
        store = Store(repository)
        if store.source_tip in (None, self._scanned):
            return
        # Starting the branch without asking the remote could give the team two roots.
        writer = Writer(repository, None if store.names.remote else Start(offline=True))
        try:
            done = writer.run(lambda store: scan(store, progress))
        except GitFailed as failure:
            if "transport" in failure.reason and "not allowed" in failure.reason:
                raise KbError(
                    "This partial clone lacks files, and the watcher never fetches.", "Run `kb scan`."
                ) from None
            raise
        self._scanned = done.commit
        held = [f"Nothing was proposed, because {done.held}."] if done.held else []
        self._log.warn("proposal", [*held, *done.problems, *done.warnings])
        outcome = f"{tally(done.changes)}, for `kb review`" if done.changes else "nothing to review"
        self._log.say("scan", f"Scanned {done.commit[:12]}: {outcome}.", commit=done.commit, pending=len(done.changes))

    def propose_from_specs(self, repository: Repository, proposer: SpecProposer) -> None:
        """A spec is approved by a change of the knowledge, with no commit of code."""
        reviewed = (store := Store(repository)).reviewed
        if reviewed in (None, self._specs_read):
            return
        changes, problems = proposer(store)
        self._specs_read = reviewed
        self._log.warn("specs", problems)
        if changes:
            message = f"From approved specs: {tally(changes)}, for `kb review`."
            self._log.say("specs", message, commit=reviewed, pending=len(changes))
