"""The files of a repository, as those who read facts from them see it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from kb.base.errors import Unreadable
from kb.records.types import Problem

T = TypeVar("T")


@dataclass(frozen=True)
class FileReader(Generic[T]):
    """Learns something from one file alone, so its result can be remembered. msgspec must be able to store `result`."""

    name: str
    result: type[T]
    read: Callable[[str, bytes], T]


class Codebase:
    """`content` may raise `Unreadable`. Whatever could not be read ends up in `problems`, by path."""

    def __init__(self, paths: Collection[str], content: Callable[[str], bytes]) -> None:
        self.paths = paths
        self.problems: dict[str, Problem] = {}
        self._content = content

    def each(self, reader: FileReader[T], paths: Iterable[str]) -> dict[str, T]:
        """The result for each of the files that can be read, in order of path."""
        results = {}
        for path in sorted(paths):
            try:
                results[path] = reader.read(path, self._content(path))
            except Unreadable as error:
                self.report(path, error)
        return results

    def report(self, path: str, error: Unreadable) -> None:
        """Also for a file that was read only in part. Nothing that came from it will be proposed for removal."""
        self.problems.setdefault(path, Problem(path, error.line, error.message))
