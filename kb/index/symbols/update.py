"""Outlines the files that changed, and links again each file whose links were drawn from something that changed."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from kb.base.progress import Progress
from kb.index.symbols.database import TABLES, Damaged
from kb.index.symbols.jobs import KEY_SEPARATOR, VALUE_SEPARATOR, Linker, Outlined, decode, outline_file
from kb.index.symbols.workers import WORTH_SPREADING, spread
from kb.sources.code.outline import Bindings
from kb.sources.code.resolution.project import DIRECTORY


class Update:
    """Runs inside the caller's transaction."""

    def __init__(self, database: sqlite3.Connection, progress: Progress) -> None:
        self._database = database
        self._progress = progress
        self._to_link: set[str] = set()
        self._changed_keys: set[str] = set()

    def run(self, top: Path, changed: Mapping[str, str], removed: Collection[str]) -> None:
        """`changed` gives each path's stamp."""
        for path in removed:
            self._forget(path, None)
        stamped = sorted(changed.items())
        results = spread(partial(outline_file, top), stamped)
        for _, outlined in zip(self._progress(stamped, "Reading code"), results, strict=True):
            self._forget(outlined.file.path, outlined)
            self._store(outlined)
        self._note_readers(DIRECTORY, self._changed_keys)
        self._link()

    def _forget(self, path: str, successor: Outlined | None) -> None:
        old = self._database.execute(
            "SELECT keys, bindings FROM files LEFT JOIN outlines USING (path) WHERE path = ?", (path,)
        ).fetchone()
        old_keys, old_bindings = old or ("", None)
        new_keys = successor.file.keys if successor else ""
        self._changed_keys |= _keys_that_differ(old_keys, new_keys)
        if old_bindings:
            before = decode(old_bindings, Bindings)
            after = decode(successor.outline[0], Bindings) if successor and successor.outline else {}
            self._note_readers(path, {slot for slot in before | after if before.get(slot) != after.get(slot)})
        if old:
            for table in TABLES:
                self._database.execute(f"DELETE FROM {table} WHERE path = ?", (path,))

    def _store(self, outlined: Outlined) -> None:
        self._database.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", outlined.file)
        self._database.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)", outlined.symbols)
        if outlined.outline:
            self._database.execute("INSERT INTO outlines VALUES (?, ?, ?)", (outlined.file.path, *outlined.outline))
            self._to_link.add(outlined.file.path)

    def _note_readers(self, origin: str, changed: set[str]) -> None:
        for path, keys in self._database.execute("SELECT path, keys FROM reads WHERE origin = ?", (origin,)):
            if path not in self._to_link and not changed.isdisjoint(decode(keys, list[str])):
                self._to_link.add(path)

    def _link(self) -> None:
        query = "SELECT path, refs FROM outlines WHERE path = ?"
        files = [row for path in sorted(self._to_link) for row in self._database.execute(query, (path,))]
        results = spread(Linker(self._bindings_source(len(files)), self._directory()), files)
        for (path, _), (links, reads) in zip(self._progress(files, "Linking code"), results, strict=True):
            for table in ("links", "reads"):
                self._database.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
            self._database.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)", links)
            self._database.executemany("INSERT INTO reads VALUES (?, ?, ?)", reads)

    def _bindings_source(self, files_to_link: int) -> Callable[[str], bytes]:
        if files_to_link < WORTH_SPREADING:
            return self._stored_bindings
        # Other processes cannot see into this transaction.
        return dict(self._database.execute("SELECT path, bindings FROM outlines")).__getitem__

    def _stored_bindings(self, path: str) -> bytes:
        for (bindings,) in self._database.execute("SELECT bindings FROM outlines WHERE path = ?", (path,)):
            return bytes(bindings)
        raise Damaged

    def _directory(self) -> dict[str, list[str]]:
        directory = defaultdict(list)
        for path, keys in self._database.execute("SELECT path, keys FROM files WHERE hash != '' ORDER BY path"):
            for entry in keys.split(KEY_SEPARATOR):
                key, has_value, value = entry.partition(VALUE_SEPARATOR)
                directory[key].append(value if has_value else path)
        return directory


def _keys_that_differ(old: str, new: str) -> set[str]:
    before, after = set(old.split(KEY_SEPARATOR)), set(new.split(KEY_SEPARATOR))
    # The order of a manifest's values counts too.
    entries = before | after if old != new and VALUE_SEPARATOR in old + new else before ^ after
    return {entry.partition(VALUE_SEPARATOR)[0] for entry in entries}
