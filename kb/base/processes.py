"""Finds the git processes that are running on this machine. It only looks, and never signals one."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import psutil

from kb.base.git import STARTED_BY

_SECONDS_BETWEEN_LOOKS = 0.02
# The system tells when a process began only roughly.
_CLOCK_SLACK_SECONDS = 2.0
# These can stay for days, under a pager or an editor, and take no lock.
_BYSTANDERS = frozenset({"log", "show", "blame", "cat-file", "fsmonitor--daemon", "credential-cache--daemon"})
_OPTIONS_WITH_VALUE = ("-c", "-C", "--git-dir", "--work-tree")


def gits_started_by(parent: int) -> list[int]:
    """Those that this kb process started, even if it has died since."""
    return list(_gits(lambda git: git.environ().get(STARTED_BY) == str(parent), if_hidden=False))


def gits_working_in(folders: Sequence[Path], since: float) -> list[int]:
    """Those that were already running at that time. One that cannot be inspected counts."""

    def works_there(git: psutil.Process) -> bool:
        if git.create_time() > since + _CLOCK_SLACK_SECONDS:
            return False
        named = [*(word.removeprefix("--git-dir=") for word in git.cmdline()[1:]), git.environ().get("GIT_DIR", ".")]
        places = {Path(git.cwd(), name) for name in (".", *named) if len(name) < 256}
        return any(place.resolve().is_relative_to(folder) for place in places for folder in folders)

    return list(_gits(works_there, if_hidden=True))


def wait_for(running: Callable[[], list[int]], seconds: float) -> list[int]:
    """Gives those that have not ended in time."""
    deadline = time.monotonic() + seconds
    while (left := running()) and time.monotonic() < deadline:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return left


def _gits(matches: Callable[[psutil.Process], bool], *, if_hidden: bool) -> Iterator[int]:
    for pid in psutil.pids():
        name = ""
        try:
            process = psutil.Process(pid)
            name = process.name().removesuffix(".exe").partition("-")[0]
            is_git = name == "git" and process.status() != psutil.STATUS_ZOMBIE
            if is_git and _subcommand(process.cmdline()) not in _BYSTANDERS and matches(process):
                yield pid
        except psutil.NoSuchProcess:
            continue
        except (psutil.AccessDenied, OSError):
            if if_hidden and name == "git":
                yield pid


def _subcommand(words: list[str]) -> str | None:
    pairs = pairwise(words)
    return next((word for before, word in pairs if word[:1] != "-" and before not in _OPTIONS_WITH_VALUE), None)
