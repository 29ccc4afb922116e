"""The process that `VectorFiller` starts. It embeds whatever has no vector, and ends."""

import json
import os
import sys
import threading

from filelock import FileLock

from kb.base.errors import KbError
from kb.base.progress import silently
from kb.base.repository import Repository
from kb.index.background import REPORT

# Not the lowest priority: a reader may have to wait while this process brings an index of words up to date.
_NICENESS = 10
_SECONDS_BETWEEN_TRIES = 1.0


def main(folder: str, *options: str) -> int:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        repository = Repository(folder)
        repository.cache_dir.mkdir(exist_ok=True)
        # It waits and does not leave, since the filler at work may be another worktree's, or be ended halfway.
        with FileLock(repository.cache_dir / "filling.lock").acquire(poll_interval=_SECONDS_BETWEEN_TRIES):
            _fill(repository, download="--download" in options)
    except KbError as error:
        _report(failure=" ".join([error.message, *error.hints]))
        return 1
    return 0


def _fill(repository: Repository, *, download: bool) -> None:
    from kb.index.building import Build

    def before_download(model: str) -> None:
        if not download:
            raise KbError(f"The model {model} is not installed.", "`kb index` downloads it.")
        _report(downloading=model)

    build = Build(repository, silently, before_download, only=None, rebuild=False)
    records = build.records(pending=False)["embedded"]
    _report(records=records, words=build.code().get("code_words_embedded", 0))


def _report(**facts: object) -> None:
    print(f"\n{REPORT}{json.dumps(facts)}", file=sys.stderr, flush=True)


def _end_with_parent() -> None:
    """Each cache is written in transactions, so it is safe to stop anywhere."""
    while os.read(0, 1):
        pass
    os._exit(1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
