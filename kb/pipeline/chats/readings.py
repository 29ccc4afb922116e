"""Keeps what was found in each conversation, so that a chat is read once."""

from pathlib import Path

import msgspec

from kb.base.files import remove, replace_cache
from kb.pipeline.chats.findings import Reading, digest, source_path
from kb.sources.chats.conversation import Chat

# Raise this when the same conversation and the same replies would give other findings.
VERSION = 1


class Readings:
    """One file for each conversation."""

    def __init__(self, cache_dir: Path, *, writable: bool = True) -> None:
        self._folder = cache_dir / "chats" / f"read-{VERSION}"
        self._writable = writable

    def require_room(self) -> None:
        """A model's replies must not be paid for and then lost."""
        if self._writable:
            replace_cache(self._folder / "writable", b"")

    def of(self, chat: Chat) -> Reading | None:
        return _load(self._path(chat))

    def all(self) -> list[Reading]:
        return [reading for path in sorted(self._folder.glob("*.msgpack")) if (reading := _load(path))]

    def keep(self, reading: Reading) -> None:
        if self._writable:
            replace_cache(self._path(reading.chat), msgspec.msgpack.encode(reading))

    def forget(self, chat: Chat) -> None:
        if self._writable:
            remove(self._path(chat))

    def _path(self, chat: Chat) -> Path:
        return self._folder / f"{digest(source_path(chat))}.msgpack"


def _load(path: Path) -> Reading | None:
    """One that is missing or damaged is read from its conversation again."""
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=Reading)
    except (FileNotFoundError, IsADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
        return None
