"""The caches that each worktree has for itself: whose they are, which is best to start from, and which are litter."""

import os
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

_NAME_LENGTH = 8
_MOST_COMPARED = 8
# Taking a file out of an index costs about this share of putting one in.
_COST_OF_REMOVING = 0.25


def name_of(top: Path) -> str:
    """The names of that worktree's caches start with it."""
    return f"{zlib.crc32(bytes(top)):0{_NAME_LENGTH}x}"


class Siblings:
    def __init__(self, cache_dir: Path, top: Path) -> None:
        # One file for each worktree, which holds its path.
        self._register = cache_dir / "worktrees"
        self._top, self._name = top, name_of(top)

    def enrol(self) -> None:
        """Call it before making a cache, or another worktree may take that for litter."""
        entry = self._register / self._name
        if not entry.exists():
            # A reader that may not write here can still use a cache that is current.
            with suppress(OSError):
                self._register.mkdir(parents=True, exist_ok=True)
                entry.write_bytes(bytes(self._top))

    def counterparts(self, own: Path) -> list[Path]:
        """The other worktrees' caches of the same kind and version, the newest first."""
        ages = {}
        for path in own.parent.glob("?" * _NAME_LENGTH + own.name[_NAME_LENGTH:]):
            with suppress(OSError):
                ages[path] = -path.stat().st_mtime_ns
        ages.pop(own, None)
        return sorted(ages, key=ages.__getitem__)[:_MOST_COMPARED]

    def clear_away(self, folder: Path) -> None:
        """Removes from it whatever belongs to a worktree that is gone. What cannot be removed now is left for later."""
        import shutil

        for path in [*folder.glob("*"), *self._register.glob("*")]:
            with suppress(OSError):
                if self._is_gone(path.name[:_NAME_LENGTH]):
                    (shutil.rmtree if path.is_dir() else os.unlink)(path)

    def _is_gone(self, name: str) -> bool:
        try:
            return name != self._name and not Path(os.fsdecode((self._register / name).read_bytes())).is_dir()
        except FileNotFoundError:
            return True


def closest(
    candidates: Iterable[Path], blobs_in: Callable[[Path], Mapping[str, str]], wanted: Mapping[str, str]
) -> Path | None:
    """The cache that saves most work towards these paths and blob ids, if any saves some."""
    best, most_saved = None, 0.0
    for candidate in candidates:
        held = blobs_in(candidate)
        shared = len(held.items() & wanted.items())
        if (saved := shared - _COST_OF_REMOVING * (len(held) - shared)) > most_saved:
            best, most_saved = candidate, saved
    return best
