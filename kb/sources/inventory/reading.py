"""What the inventory's readers have in common."""

import re
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.sources.codebase import Codebase, FileReader
from kb.sources.ownership import is_test, says_it_is_generated

T = TypeVar("T")


class Flaw(Struct, array_like=True):
    message: str
    line: int


class Reading(Struct, Generic[T], array_like=True):
    """What one file holds. With a `flaw`, it may hold more. It never names the file, which may be moved."""

    items: list[T] = []
    flaw: Flaw | None = None


def own_paths(code: Codebase, wanted: Callable[[str], object]) -> list[str]:
    return [path for path in code.paths if wanted(path) and not is_test(path)]


def read_all(code: Codebase, reader: FileReader[Reading[T]], paths: Iterable[str]) -> dict[str, list[T]]:
    """The items of each file that has some, in order of path."""
    readings = code.each(reader, paths)
    for path, reading in readings.items():
        if reading.flaw:
            code.report(path, Unreadable(reading.flaw.message, reading.flaw.line))
    return {path: reading.items for path, reading in readings.items() if reading.items}


def shows(sign: re.Pattern[bytes], data: bytes) -> bool:
    """Whether a file is worth parsing. Dropping zero bytes lets the sign be seen in UTF-16 too."""
    return bool(sign.search(data.replace(b"\0", b""))) and not says_it_is_generated(data)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
