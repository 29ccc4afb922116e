"""Puts new files in the working tree. Their paths come from a pattern, which anyone may have written."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import create_file
from kb.base.repository import Repository
from kb.store.names import WORKTREE

# Windows and macOS reach `.git` by other spellings too.
_FORBIDDEN = re.compile(rf"(?i)[. ]*|(?:\.git|git~\d+|{re.escape(WORKTREE)})[. ]*|.*[\\:].*")


def checked_place(repository: Repository, path: str) -> Path:
    """Where a path lies, if that is in the working tree itself."""
    place = _top(repository)
    for part in path.split("/"):
        if not part.isprintable() or _FORBIDDEN.fullmatch(part):
            raise _refusal(path, "which is not a plain path in the working tree")
        place /= part
        if os.path.realpath(place) != str(place):
            raise _refusal(path, f"where {part} is a link")
        if os.path.lexists(place / ".git"):
            raise _refusal(path, f"where {part} is another repository")
    return place


def files_under(repository: Repository, folder: str) -> Iterator[str]:
    top = _top(repository)
    for parent, folders, names in os.walk(top if folder == "." else checked_place(repository, folder)):
        folders[:] = [name for name in folders if not _FORBIDDEN.fullmatch(name)]
        yield from (Path(parent, name).relative_to(top).as_posix() for name in names)


def create(repository: Repository, files: Mapping[str, str]) -> None:
    """All of them or none."""
    places = {path: checked_place(repository, path) for path in files}
    created: list[Path] = []
    for path, place in places.items():
        try:
            create_file(place, files[path].encode(errors="surrogateescape"))
            created.append(place)
        except OSError as error:
            for own in created:
                own.unlink()
            reason = "exists already" if place.is_file() else f"cannot be written ({error.strerror})"
            raise KbError(f"{path} {reason}, so nothing was written.", "`--print` shows the text.") from error


def _top(repository: Repository) -> Path:
    if repository.top is None or repository.top.name == WORKTREE:
        raise KbError("A document belongs in the code's working tree.", "Run the command there.")
    return repository.top


def _refusal(path: str, reason: str) -> KbError:
    return KbError(f"The pattern leads to {path!r}, {reason}. Nothing was written.", "Correct it with `kb edit`.")
