"""A commit's files, for the readers of the graph. What they learn from a file is remembered by its content."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.base.memo import Memo
from kb.base.progress import Progress
from kb.base.text import decode_text
from kb.sources.code.grammars import MissingParser
from kb.sources.codebase import Codebase, FileReader
from kb.store.objects import NotDownloaded, Objects
from kb.store.store import Store

T = TypeVar("T")

_GLANCE_BYTES = 2048


class Blob(NamedTuple):
    objects: Objects
    id: str

    def read(self) -> bytes:
        """Readers glance at the bytes before they parse, and would silently pass over UTF-16 or a binary."""
        data = self.objects.read(self.id, MAX_CODE_BYTES)
        return decode_text(data).encode() if b"\0" in data[:_GLANCE_BYTES] else data


class CommittedCode(Codebase):
    def __init__(self, store: Store, blobs: Mapping[str, Blob], version: int, progress: Progress) -> None:
        super().__init__(blobs.keys(), lambda path: blobs[path].read())
        self._store, self._blobs, self._version, self._progress = store, blobs, version, progress
        self._memos: dict[str, Memo[Any]] = {}

    def each(self, reader: FileReader[T], paths: Iterable[str]) -> dict[str, T]:
        memo = self._memo(reader)
        keys = {path: f"{self._blobs[path].id} {path}" for path in sorted(paths)}
        known, fresh = memo.recall(keys.values()), {}
        unread = [path for path, key in keys.items() if key not in known]
        for objects in {self._blobs[path].objects for path in unread}:
            objects.download(self._blobs[path].id for path in unread if self._blobs[path].objects is objects)
        for path in self._progress(unread, "Reading code"):
            try:
                fresh[keys[path]] = [_as_stored(reader.read(path, self._content(path)), reader.result)], "", 0
            except (NotDownloaded, MissingParser) as error:
                known[keys[path]] = [], error.message, error.line
            except Unreadable as error:
                fresh[keys[path]] = [], error.message, error.line
        memo.keep(fresh)
        known |= fresh
        results = {}
        for path, key in keys.items():
            found, message, line = known[key]
            if found:
                results[path] = found[0]
            else:
                self.report(path, Unreadable(message, line))
        return results

    def _memo(self, reader: FileReader[T]) -> Memo[Any]:
        """Each entry is the result in a list of one, or else an empty list with the error and its line."""
        if reader.name not in self._memos:
            entry: Any = tuple[list[reader.result], str, int]  # type: ignore[name-defined]
            name = f"graph-{self._version}-{reader.name}"
            self._memos[reader.name] = Memo(self._store.repository.cache_dir, name, entry, writable=not self._store.dry)
        return self._memos[reader.name]


def _as_stored(result: T, stored_as: type[T]) -> T:
    """A first scan must see just what a later one recalls. That turns a parser's own kind of text into plain text."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(result, enc_hook=str), type=stored_as)
