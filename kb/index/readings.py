"""Reads the documents of a commit, and remembers each reading by the content that it came from."""

import copy
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.base.memo import Memo
from kb.base.patterns import compile_patterns
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.sources import documents
from kb.store.objects import Files, NotDownloaded, Objects
from kb.store.store import Store

# For fewer documents than this, starting processes costs more than it saves.
_WORTH_SPREADING = 600
_BATCH = 25


class Attempt(Struct, array_like=True):
    """A reading, or why there is none."""

    reading: documents.Reading | None = None
    error: str = ""
    line: int = 1


class _Document(Struct):
    path: str
    # Itself and its sidecars.
    parts: Files
    included: bool


class _Worker:
    """Reads in another process, which opens the objects for itself."""

    def __init__(self, repository: Repository) -> None:
        self._repository = copy.copy(repository)
        # A door's way of warning cannot be sent to another process, and reading gives no warnings.
        del self._repository.warn

    def __call__(self, batch: list[_Document]) -> list[tuple[Attempt, bool]]:
        return [_attempt(self._objects, document) for document in batch]

    @cached_property
    def _objects(self) -> Objects:
        return Objects(self._repository)


class Readings:
    def __init__(self, store: Store, files: Files) -> None:
        self._store = store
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
            self._store.objects.download(blob for path in unread for blob in self.parts(path).values())
        fresh: dict[str, Attempt] = {}
        attempts = self._attempts([_Document(path, self.parts(path), self.is_included(path)) for path in unread])
        for path, (attempt, is_final) in zip(progress(unread, "Reading documents"), attempts, strict=True):
            (fresh if is_final else known)[keys[path]] = attempt
        self._memo.keep(fresh)
        known |= fresh
        return {path: known[key] for path, key in keys.items()}

    def _attempts(self, unread: list[_Document]) -> Iterator[tuple[Attempt, bool]]:
        # A dry store may hold blobs that no other process can see.
        if self._store.dry or len(unread) < _WORTH_SPREADING:
            return (_attempt(self._store.objects, document) for document in unread)
        from kb.index.symbols.workers import spread

        batches = [unread[start : start + _BATCH] for start in range(0, len(unread), _BATCH)]
        return chain.from_iterable(spread(_Worker(self._store.repository), batches))


def _attempt(objects: Objects, document: _Document) -> tuple[Attempt, bool]:
    """With whether it may be remembered. What was not downloaded may be there next time."""
    try:
        contents = {part: objects.read(blob, MAX_DOCUMENT_BYTES) for part, blob in document.parts.items()}
        data = contents.pop(document.path)
        return Attempt(documents.read_document(document.path, data, contents, included=document.included)), True
    except NotDownloaded as error:
        return Attempt(error=error.message), False
    except Unreadable as error:
        return Attempt(error=error.message, line=error.line), True
