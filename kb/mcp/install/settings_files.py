"""Reads and replaces a client's file. Its encoding, mode, owner and links stay as they are."""

import contextlib
import os
import stat
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import drafting
from kb.base.links import is_among_files
from kb.base.text import decode_as_saved

_BYTE_ORDER_MARK = "\ufeff"


class SettingsFile:
    def __init__(self, path: Path, project: Path | None) -> None:
        """`project` is the top of the repository that holds the file, and None for the user's own."""
        self._path = path
        self._project = project
        self._target = Path(os.path.realpath(path))
        if project and not is_among_files(self._target, project):
            raise KbError(f"a link leads from it to {self._target}, which is outside the repository's files")
        self._content = self._read()
        text, self.encoding = decode_as_saved(self._content or b"")
        self.text = text.removeprefix(_BYTE_ORDER_MARK)
        self._mark = text.removesuffix(self.text)

    def replace(self, text: str) -> None:
        try:
            content = (self._mark + text).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise KbError(f"its encoding, {self.encoding}, cannot hold the entry") from error
        self._refuse_if_read_only()
        # These files may hold other servers' keys, so the draft is never more open than the file.
        mode = 0o666 if self._project and self._content is None else 0o600
        with drafting(self._target) as draft:
            with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if self._content is not None:
                _copy_permissions(self._target.stat(), draft)
            # A client that is running writes to its own settings.
            if self._read() != self._content:
                raise KbError("another program changed it just now")
            draft.replace(self._target)

    @property
    def can_be_deleted(self) -> bool:
        return self._project is not None and self._target == self._path

    def delete(self) -> None:
        self._refuse_if_read_only()
        self._path.unlink()
        if self._path.parent != self._project and not any(self._path.parent.iterdir()):
            self._path.parent.rmdir()

    def _read(self) -> bytes | None:
        try:
            is_file = stat.S_ISREG(self._target.stat().st_mode)
        except FileNotFoundError:
            return None
        if not is_file:
            raise KbError("it is not a file")
        return self._target.read_bytes()

    def _refuse_if_read_only(self) -> None:
        """Renaming over it would work, against the wish of whoever locked it."""
        if self._content is None:
            return
        if not (self._target.stat().st_mode & 0o222 and os.access(self._target, os.W_OK)):
            raise KbError("it is read-only")


def _copy_permissions(original: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(draft, original.st_uid, original.st_gid)
    draft.chmod(stat.S_IMODE(original.st_mode))
