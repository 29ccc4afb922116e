"""Lets processes take turns. The system frees a lock when its holder dies, so none is ever left behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import remove

PATIENCE_SECONDS = 300


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        remove(path)
    # A singleton lets a process that holds the lock take it again.
    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=PATIENCE_SECONDS)
    except Timeout as error:
        raise KbError(
            f"Another kb process has held {path} for {PATIENCE_SECONDS} seconds.", "Try again when it has finished."
        ) from error
    try:
        yield
    finally:
        lock.release()


def is_held(path: Path) -> bool:
    """By another process. Asking creates nothing."""
    from filelock import FileLock, Timeout

    if not path.is_file():
        return False
    try:
        with FileLock(path, is_singleton=True).acquire(timeout=0):
            return False
    except Timeout:
        return True
