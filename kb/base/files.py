"""Writes a file so that a reader sees the old content or the new, never a part."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

_DRAFT = re.compile(r"\.kb-(\d{1,9})-[0-9a-f]{8}\.tmp")
# Listing a large folder for each file written would be slow.
_swept: set[tuple[int, Path]] = set()


def replace_file(path: Path, content: bytes, *, durable: bool = True) -> None:
    """A `durable` file is on the disk before it takes the old one's place, so that a power cut cannot empty it."""
    with drafting(path) as draft:
        with draft.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A free name beside `path`. Whatever is left there is removed: at the end, or after a kill by the next writer."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if (key := (os.getpid(), path.parent)) not in _swept:
        _swept.add(key)
        with contextlib.suppress(OSError):
            for abandoned in abandoned_drafts(path.parent):
                abandoned.unlink(missing_ok=True)
    draft = path.with_name(f".kb-{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        yield draft
    except OSError as error:
        # A failed write names no file.
        error.filename = error.filename or str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def replace_cache(path: Path, content: bytes) -> None:
    """Among the caches, a folder that stands in a file's place is only damage."""
    if path.is_dir():
        remove(path)
    replace_file(path, content, durable=False)


def create_file(path: Path, content: bytes) -> None:
    """Raises FileExistsError if anything is there."""
    with drafting(path) as draft:
        with draft.open("xb") as file:
            file.write(content)
        try:
            os.link(draft, path)
        except OSError:
            # Not every file system has hard links.
            path.touch(exist_ok=False)
            draft.replace(path)


def is_draft(name: str) -> bool:
    return bool(_DRAFT.fullmatch(name))


def abandoned_drafts(folder: Path) -> list[Path]:
    writers = {path: int(found[1]) for path in folder.iterdir() if (found := _DRAFT.fullmatch(path.name))}
    if not writers:
        return []
    from psutil import pid_exists

    return [draft for draft, writer in writers.items() if not pid_exists(writer)]


def remove(path: Path) -> None:
    """Whatever is there, if anything. A link is never followed."""
    import shutil

    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        if path.is_dir() and not path.is_symlink():
            if sys.platform == "win32":
                # git's objects are read-only, and Windows deletes no such file.
                for file in path.rglob("*"):
                    if not file.is_symlink():
                        file.chmod(0o700)
            shutil.rmtree(path)
        else:
            path.unlink()
