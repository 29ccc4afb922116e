"""Each file's summary, layer and tags, by its content. They are never committed."""

from collections.abc import Iterable, Mapping

from kb.base.memo import Memo
from kb.records.file_note import FileNote
from kb.store.objects import Files
from kb.store.store import Store

_NAME = "file-notes-1"


class FileNotes:
    def __init__(self, store: Store) -> None:
        self._memo = Memo(store.repository.cache_dir, _NAME, FileNote, writable=not store.dry)

    @property
    def exist(self) -> bool:
        return self._memo.exists

    def recall(self, paths: Iterable[str], files: Files) -> dict[str, FileNote]:
        keys = {path: f"{files[path]} {path}" for path in paths if path in files}
        known = self._memo.recall(keys.values())
        return {path: known[key] for path, key in keys.items() if key in known}

    def keep(self, notes: Mapping[str, FileNote], files: Files) -> None:
        self._memo.keep({f"{files[path]} {path}": note for path, note in notes.items()})
