"""Kills each writing command at seeded moments: `python -m tests.recovery.campaign FOLDER KILLS [COMMAND...]`."""

import gc
import importlib
import os
import random
import signal
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from kb.base.processes import gits_started_by, wait_for
from kb.store.turns import marks_in
from tests.recovery import killing
from tests.recovery.bench import Bench
from tests.recovery.scenarios import EDITOR, SCENARIOS
from tests.support.repos import isolate

_MOST_MISSES = 50
_ORPHAN_SECONDS = 30


class Trials:
    """One command, with what it leaves when nothing disturbs it."""

    def __init__(self, bench, name):
        self.bench, self.name, self._scenario = bench, name, SCENARIOS[name]
        self._arguments = bench.prepare(name, self._scenario)
        self._killed = 0
        bench.reset(name)
        self._work, (self._before, self._tip) = bench.users_work(), bench.reviewed()
        untouched = bench.state()
        self._once = self.run()
        assert self._once.status in (0, 1), f"{name} cannot run: {self._once.output}"
        assert any(step.writes for step in self._once.steps), f"{name} writes nothing"
        self._after, self._state_once = bench.reviewed()[0], bench.state(self._scenario.readers)
        self.changed = _differences(untouched, self._state_once)
        # A kill may come when all is done, and then the command is given for the second time.
        self._twice, self._state_twice = self.run(), bench.state(self._scenario.readers)

    def run(self, kill=None):
        return killing.run(self.bench.repo.path, self._arguments, kill, self._scenario.key)

    def kill(self, seed):
        """A run that ends before its kill does not count, and another moment is drawn."""
        moments = random.Random(f"{self.name} {seed}")
        for _ in range(_MOST_MISSES):
            self.bench.reset(self.name)
            if (outcome := self.run(killing.choose_kill(self._once.steps, moments))).killed:
                self._killed = outcome.pid
                return outcome
        raise AssertionError("no kill landed")

    def require_recovery(self):
        bench = self.bench
        self._require_nothing_lost()
        landed = not _differences(bench.state(), self._state_once).keys() & self._proof_of_landing()
        again = self.run()
        assert again.status in (self._once.status, self._twice.status if landed else None), again.output
        if landed and marks_in(bench.repo.path / ".git"):
            # It found nothing left to write, as `review` does with nothing pending. Any writer then clears up.
            bench.repo.kb("init")
        state = bench.state(self._scenario.readers)
        assert state == self._state_once or (landed and state == self._state_twice), _differences(
            self._state_once, state
        )
        assert not bench.git_locks(), bench.git_locks()
        self._require_nothing_lost(again=True)

    def _proof_of_landing(self):
        """The branch that the command moves, or else the files that it writes."""
        knowledge = {"repo refs/heads/knowledge"} & self.changed.keys()
        return knowledge or self.changed.keys() - set(self._scenario.readers)

    def _require_nothing_lost(self, *, again=False):
        bench = self.bench
        if bench.fsck():
            # fsck takes what a git writes meanwhile for damage, and one may have outlived kb.
            wait_for(lambda: gits_started_by(self._killed), _ORPHAN_SECONDS)
            assert not (faults := bench.fsck()), faults
        assert not (lost := _differences(self._work, bench.users_work())), lost
        assert bench.descends_from(self._tip), "the knowledge was rewound"
        files = bench.reviewed()[0]
        for path, blob in self._before.items():
            assert again or files.get(path) in (blob, self._after.get(path)), f"{path} is neither old nor new"


def _differences(expected, found):
    return {key: (expected.get(key), found.get(key)) for key in expected | found if expected.get(key) != found.get(key)}


def set_up(folder):
    live = folder / "live"
    patch = pytest.MonkeyPatch()
    isolate(live / "home", patch)
    patch.setenv("GIT_CEILING_DIRECTORIES", str(folder))
    patch.setenv("GIT_EDITOR", EDITOR)
    (scratch := folder / "tmp").mkdir()
    patch.setattr("tempfile.tempdir", str(scratch))
    killing.preload()
    gc.freeze()
    gc.disable()
    return Bench(folder / "saved", live)


@contextmanager
def embedding_endpoint(folder, *, wanted):
    """In a process of its own, as this one must have no threads."""
    if not wanted:
        yield
        return
    importlib.import_module("openai.resources.embeddings")
    ready, announce = os.pipe()
    if not (pid := os.fork()):
        from tests.support.embedding_server import EmbeddingServer

        server = EmbeddingServer()
        server.handle_error = lambda *_: None
        (folder / "endpoint").write_text(server.url)
        os.close(announce)
        signal.pause()
    os.close(announce)
    os.read(ready, 1)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGKILL)


def main(folder, kills, names):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    bench, failed = set_up(folder), Counter()
    with embedding_endpoint(folder, wanted="index" in names):
        commands = [Trials(bench, name) for name in names]
        # Round by round, so that a campaign that is cut short has tried every command alike.
        for seed in range(1, kills + 1):
            for trials in commands:
                try:
                    trials.kill(seed)
                    trials.require_recovery()
                except Exception as error:  # noqa: BLE001 - the other trials go on
                    failed[trials.name] += 1
                    print(f"FAILED {trials.name}, kill {seed}: {error!r:.1500}", flush=True)
            print(f"{seed} kills of each of {len(commands)} commands, {failed.total()} failed", flush=True)
            gc.collect()
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:] or list(SCENARIOS)))
