"""What this clone remembers of one export. It only helps: another clone gets by on what the tracker holds."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from kb.base.errors import KbError
from kb.base.files import replace_cache
from kb.remotes.api import Unanswered, create_once

T = TypeVar("T")

# How long a server may go on with a request whose sender has gone.
_IN_FLIGHT_SECONDS = 60


class _Noted(msgspec.Struct):
    made: dict[str, str] = {}
    attempted: dict[str, float] = {}


class Notes:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._noted = msgspec.json.decode(path.read_bytes(), type=_Noted)
        except (FileNotFoundError, IsADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
            self._noted = _Noted()

    @property
    def made(self) -> dict[str, str]:
        """The tracker's id for each name."""
        return dict(self._noted.made)

    def keep(self, made: dict[str, str]) -> None:
        for name in (name for name, remote_id in made.items() if self._noted.made.get(name) != remote_id):
            self._noted.attempted.pop(name, None)
        self._noted.made |= made
        self._save()

    def create(self, name: str, send: Callable[[], T], find: Callable[[], T | None]) -> T:
        """For a creation that the tracker would carry out twice if it were sent twice."""
        return create_once(lambda: self._attempt(name, send), find)

    def _attempt(self, name: str, send: Callable[[], T]) -> T:
        elapsed = time.time() - self._noted.attempted.get(name, 0)
        if 0 <= elapsed < _IN_FLIGHT_SECONDS:
            raise KbError(
                f"A request to create {name} got no reply, and may still be carried out.",
                f"To be safe from a duplicate, run this again in {_IN_FLIGHT_SECONDS - int(elapsed)} seconds.",
            )
        self._noted.attempted[name] = time.time()
        self._save()
        try:
            return send()
        except KbError as error:
            if not isinstance(error, Unanswered):
                del self._noted.attempted[name]
                self._save()
            raise

    def _save(self) -> None:
        replace_cache(self._path, msgspec.json.encode(self._noted))
