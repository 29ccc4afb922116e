"""A writer's turn at a repository. It leaves a mark while it lasts, from which the next one learns of a kill."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.base.errors import KbError
from kb.base.git import GitFailed
from kb.base.locks import taking_turns
from kb.base.repository import Repository
from kb.store import git_locks, worktree
from kb.store.names import Names

_ORPHAN_PATIENCE_SECONDS = 60.0
_LONGEST_TURN_SECONDS = 3600.0
# The marks of turns that this process is in the middle of.
_open: set[Path] = set()


@contextmanager
def turn_at(repository: Repository) -> Iterator[bool]:
    """First clears what an interrupted turn left, and tells whether there was one."""
    with (
        taking_turns(lock_of(repository)),
        marked(repository.common_dir, lambda: _kbs_locks(repository), repository.top) as recovered,
    ):
        if checkout := worktree.find_unfinished(repository):
            checkout.switching.undo()
        yield recovered


def lock_of(repository: Repository) -> Path:
    # It lies outside the caches, which anyone may delete at any time.
    return repository.common_dir / "kb.lock"


@contextmanager
def marked(git_dir: Path, locks: Callable[[], list[Path]], top: Path | None = None) -> Iterator[bool]:
    """For the holder of the repository's lock. `locks` lists those that a turn can have left."""
    marks = marks_in(git_dir)
    if _open.intersection(marks):
        yield False
        return
    own = git_dir / f"kb-turn-{os.getpid()}-{os.urandom(4).hex()}"
    own.touch()
    _open.add(own)
    try:
        for mark in marks:
            _clear_after(mark, locks, git_locks.folders_of(git_dir, top))
        yield bool(marks)
    except KbError as error:
        if _is_a_refusal(error):
            own.unlink(missing_ok=True)
        raise
    else:
        own.unlink(missing_ok=True)
    finally:
        _open.discard(own)


def marks_in(git_dir: Path) -> list[Path]:
    return sorted(git_dir.glob("kb-turn-[0-9]*-*"))


def _clear_after(mark: Path, locks: Callable[[], list[Path]], folders: list[Path]) -> None:
    from kb.base.processes import gits_started_by, wait_for

    # If kb alone was killed, its git is still at work.
    wait_for(lambda: gits_started_by(int(mark.name.split("-")[2])), _ORPHAN_PATIENCE_SECONDS)
    began = mark.stat().st_mtime
    suspects = [lock for lock in locks() if 0 <= (git_locks.written_at(lock) or 0) - began <= _LONGEST_TURN_SECONDS]
    released = [git_locks.release(folders, lock) for lock in suspects]
    if all(released):
        mark.unlink()


def _kbs_locks(repository: Repository) -> list[Path]:
    locks = git_locks.locks_in_kbs_way(repository.common_dir, Names(repository).branch)
    if checkout := worktree.find(repository):
        # A person's commit holds the index for as long as their editor is open, and kb only during a switch.
        own = git_locks.locks_of_checkout(checkout.admin)
        locks += (lock for lock in own if lock.name != "index.lock" or checkout.switching.unfinished)
    return locks


def _is_a_refusal(error: KbError) -> bool:
    """kb declines at a point where all is in order. A git that is killed or runs out of room stops anywhere."""
    if isinstance(error, GitFailed):
        return False
    cause = error.__cause__
    while cause and not isinstance(cause, GitFailed):
        cause = cause.__cause__
    return not isinstance(cause, GitFailed) or cause.status >= 0
