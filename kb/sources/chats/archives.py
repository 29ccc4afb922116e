"""Opens a log that may be compressed, and stops unpacking one that swells as no conversation does."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kb.base.errors import Unreadable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MARK = b"\x28\xb5\x2f\xfd"
# A file may always unpack to these, and a larger one in proportion to its size.
_FREE_BYTES, _MAX_RATIO = 64 << 20, 200
_FREE_LINES = 100_000


class Swollen(EOFError):
    """The rest is not unpacked."""


DAMAGED_ARCHIVE = (EOFError, zstd.ZstdError)


def is_packed(path: Path | str) -> bool:
    with Path(path).open("rb") as file:
        return file.read(len(_ZSTD_MARK)) == _ZSTD_MARK


def open_bytes(path: Path | str) -> io.BufferedIOBase:
    """The file's content, unpacked if it is compressed. Reading it may raise `DAMAGED_ARCHIVE`."""
    return io.BufferedReader(_Unpacked(Path(path)), 1 << 16) if is_packed(path) else Path(path).open("rb")


def archive_fault(error: Exception) -> str:
    return str(error) if isinstance(error, Swollen) else "the compressed file is damaged or cut off"


@contextmanager
def failing_as_unreadable(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {error.strerror or error}.") from error
    except DAMAGED_ARCHIVE as error:
        raise Unreadable(f"{path} cannot be read: {archive_fault(error)}.") from error


class _Unpacked(io.RawIOBase):
    def __init__(self, path: Path) -> None:
        self._file = zstd.ZstdFile(path)
        size = path.stat().st_size
        # A real line has its own time or id, which does not pack into less than a byte.
        self._most_bytes, self._most_lines = max(_FREE_BYTES, _MAX_RATIO * size), max(_FREE_LINES, size)
        self._bytes = self._lines = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._bytes > self._most_bytes:
            raise Swollen(f"the compressed file passes its limit of {self._most_bytes >> 20:,} MiB unpacked")
        if self._lines > self._most_lines:
            raise Swollen(f"the compressed file passes its limit of {self._most_lines:,} lines")
        piece = self._file.read1(len(buffer))
        self._bytes, self._lines = self._bytes + len(piece), self._lines + piece.count(b"\n")
        buffer[: len(piece)] = piece
        return len(piece)

    def close(self) -> None:
        if file := getattr(self, "_file", None):
            file.close()
        super().close()
