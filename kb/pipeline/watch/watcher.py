"""The loop: wait for a hint, do the chores that it calls for, and outlive their failures."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.index.background import VectorFiller
from kb.pipeline.watch.chores import Chores, SpecProposer
from kb.pipeline.watch.hints import EVERYTHING, NOTHING, Hint, Hints
from kb.pipeline.watch.log import Log
from kb.pipeline.watch.lookout import CannotWatch, Lookout
from kb.pipeline.watch.stopping import Stopping

_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 2.0, 600.0
_LEAST_POLL_SECONDS, _MOST_POLL_SECONDS = 2.0, 30.0
# Polling rests this many times as long as a look takes.
_REST_PER_LOOK = 30


def watch(repository: Repository, log: Log, from_specs: SpecProposer, *, scans: bool, embeds: bool) -> None:
    """Runs until SIGINT or SIGTERM. It must have the process to itself."""
    # Now no git can reach a remote, not even for the blobs that a partial clone fetches by itself.
    os.environ["GIT_ALLOW_PROTOCOL"] = ""
    repository.warn = partial(log.warn, "branch")
    stopping = Stopping()
    with stopping.on_signals(), ExitStack() as stack:
        filler = VectorFiller(repository, download=True, on_report=log.vectors) if embeds else None
        if filler:
            stack.callback(filler.close)
        stack.enter_context(closing(_Watcher(repository, log, stopping, filler, from_specs, scans=scans))).run()
    log.say("stopped", "Stopped.")


class _Watcher:
    def __init__(
        self,
        repository: Repository,
        log: Log,
        stopping: Stopping,
        filler: VectorFiller | None,
        from_specs: SpecProposer,
        *,
        scans: bool,
    ) -> None:
        self._repository, self._log, self._stopping = repository, log, stopping
        self._filler, self._from_specs, self._scans = filler, from_specs, scans
        self._folder = repository.top or repository.git_dir
        self._chores, self._hints = Chores(log), Hints(repository)
        # None while polling.
        self._lookout: Lookout | None = Lookout(self._hints)
        self._failed = NOTHING
        self._failures: list[str] = []
        self._retry_seconds, self._poll_seconds = _FIRST_RETRY_SECONDS, _LEAST_POLL_SECONDS

    def run(self) -> None:
        self._round(EVERYTHING)
        self._log.say("watching", f"Watching {self._folder}. Ctrl-C stops.", folder=str(self._folder))
        while True:
            if self._lookout:
                hint, folders = self._hints.take(self._retry_seconds if self._failed else math.inf)
                self._lookout.forget(folders)
                self._round(hint | self._failed)
            else:
                time.sleep(self._poll_seconds)
                self._round(EVERYTHING)

    def close(self) -> None:
        lookout, self._lookout = self._lookout, None
        if lookout:
            lookout.close()

    def _round(self, hint: Hint) -> None:
        if not (self._folder.is_dir() and self._repository.git_dir.is_dir()):
            raise KbError(f"The repository at {self._folder} is gone, so there is nothing to watch.")
        started, was_failing = time.monotonic(), bool(self._failed)
        self._failed, self._failures = NOTHING, []
        changed = self._do_chores(hint)
        self._log.warn("failures", self._failures)
        if changed and self._filler:
            self._filler.nudge()
        if not changed:
            rest = _REST_PER_LOOK * (time.monotonic() - started)
            self._poll_seconds = min(max(rest, _LEAST_POLL_SECONDS), _MOST_POLL_SECONDS)
        self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS) if was_failing else _FIRST_RETRY_SECONDS

    def _do_chores(self, hint: Hint) -> bool:
        """Returns whether an index changed."""
        changed = False
        if Hint.FOLDERS in hint and self._lookout:
            with self._surviving(EVERYTHING):
                self._arrange(self._lookout)
            # A watch that was being replaced heard nothing.
            hint = EVERYTHING
        if Hint.REFS in hint:
            # The user may have changed git's settings.
            self._repository.forget_settings()
            if self._scans:
                with self._surviving(Hint.REFS), self._stopping.carefully() as progress:
                    self._chores.propose(self._repository, progress)
                with self._surviving(Hint.REFS), self._stopping.carefully():
                    self._chores.propose_from_specs(self._repository, self._from_specs)
            with self._surviving(Hint.REFS):
                changed |= self._chores.index_records(self._repository)
        if Hint.CODE in hint:
            with self._surviving(Hint.CODE):
                changed |= self._chores.index_code(self._repository)
        return changed

    def _arrange(self, lookout: Lookout) -> None:
        try:
            lookout.arrange(self._repository)
        except CannotWatch as error:
            self.close()
            self._log.say("polling", f"The files cannot be watched ({error}), so kb looks every few seconds instead.")

    @contextmanager
    def _surviving(self, to_retry: Hint) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            # Nobody reads the log any more.
            raise
        except Exception as error:  # noqa: BLE001
            self._failed |= to_retry
            self._failures.append(_described(error))


def _described(error: Exception) -> str:
    if isinstance(error, KbError):
        return " ".join([error.message, *error.hints])
    return str(error) if isinstance(error, OSError) else f"kb has a bug: {error!r}"
