"""Reads the documents of a commit, and remembers each reading by the content that it came from."""

from collections.abc import Iterable

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.base.memo import Memo
from kb.base.patterns import compile_patterns
from kb.base.progress import Progress, silently
from kb.sources import documents
from kb.store.objects import Files, NotDownloaded
from kb.store.store import Store


class Attempt(Struct, array_like=True):
    """A reading, or why there is none."""

    reading: documents.Reading | None = None
    error: str = ""
    line: int = 1


class Readings:
    def __init__(self, store: Store, files: Files) -> None:
        self._objects = store.objects
        self._files = files
        self._include = compile_patterns(store.settings.include)
        name = f"documents-{documents.EXTRACTOR_VERSION}"
        self._memo = Memo(store.repository.cache_dir, name, Attempt, writable=not store.dry)

    def is_included(self, path: str) -> bool:
        return bool(self._include.patterns) and self._include.match_file(path)

    def parts(self, path: str) -> Files:
        """A document and its sidecars."""
        return {part: self._files[part] for part in (path, *documents.sidecars(path)) if part in self._files}

    def read(
        self, paths: Iterable[str], progress: Progress = silently, *, download: bool = False
    ) -> dict[str, Attempt]:
        keys = {path: f"{self.is_included(path):d}{''.join(self.parts(path).values())} {path}" for path in paths}
        known = self._memo.recall(keys.values())
        unread = [path for path, key in keys.items() if key not in known]
        if download:
            self._objects.download(blob for path in unread for blob in self.parts(path).values())
        fresh = {}
        for path in progress(unread, "Reading documents"):
            key = keys[path]
            try:
                fresh[key] = Attempt(self._read(path))
            except NotDownloaded as error:
                known[key] = Attempt(error=error.message)
            except Unreadable as error:
                fresh[key] = Attempt(error=error.message, line=error.line)
        self._memo.keep(fresh)
        known |= fresh
        return {path: known[key] for path, key in keys.items()}

    def _read(self, path: str) -> documents.Reading:
        contents = {part: self._objects.read(blob, MAX_DOCUMENT_BYTES) for part, blob in self.parts(path).items()}
        return documents.read_document(path, contents.pop(path), contents, included=self.is_included(path))
