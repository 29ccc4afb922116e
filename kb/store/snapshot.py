"""One state of the branch, seen as records and their ledger entries."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from kb.base.errors import KbError, Unreadable
from kb.base.limits import MAX_RECORD_BYTES
from kb.base.memo import Memo
from kb.base.repository import Repository
from kb.records import layout
from kb.records.graph import Node
from kb.records.ids import Known
from kb.records.page import Page
from kb.records.parsing import Record, parse_record, parse_yaml
from kb.records.types import LedgerEntry, Mark, Problem
from kb.records.vocabulary import Kind
from kb.store.objects import Changes, Files, NotDownloaded, Objects

PARSER_VERSION = 1
_ID_LINE = re.compile(rb"^id: *([a-z0-9-]+)\s", re.MULTILINE)


class File(NamedTuple):
    path: str
    blob: str


class Unit(NamedTuple):
    """A record and its ledger entry, which always move together."""

    record: File | None = None
    entry: File | None = None

    @property
    def dismissed(self) -> bool:
        return self.record is None and self.entry is not None

    @property
    def absent(self) -> bool:
        return self.record is None and self.entry is None

    def changes_to(self, other: "Unit") -> Changes:
        """What turns this unit's files into the other's."""
        return dict.fromkeys(file.path for file in self if file) | {file.path: file.blob for file in other if file}


class Parsed(Struct, array_like=True):
    record: Record | None = None
    node: Node | None = None
    entry: LedgerEntry | None = None
    error: str = ""
    line: int = 1
    # Of a broken file, if that much can be made out.
    id: str | None = None

    @property
    def declared_id(self) -> str | None:
        holder = self.record.header if self.record else self.node or self.entry
        return holder.id if holder else self.id


class Shelf:
    """Parses the branch's files, each blob only once."""

    def __init__(self, repository: Repository, objects: Objects, *, dry: bool) -> None:
        self.objects = objects
        self._memo = Memo(repository.cache_dir, f"files-{PARSER_VERSION}", Parsed, writable=not dry)

    def parse_all(self, files: Iterable[File]) -> dict[str, Parsed]:
        """By path. The first letter of the path is part of the key, as it decides how the blob is read."""
        keyed = [(file, file.path[0] + file.blob) for file in files]
        known = self._memo.recall([key for _, key in keyed])
        fresh = {}
        for file, key in keyed:
            if key not in known:
                try:
                    fresh[key] = known[key] = self._parse(file)
                except NotDownloaded as error:
                    known[key] = Parsed(error=error.message)
                except Unreadable as error:
                    fresh[key] = known[key] = Parsed(error=error.message, line=error.line, id=self._id_in(file))
        self._memo.keep(fresh)
        return {file.path: known[key] for file, key in keyed}

    def parsed(self, file: File | None) -> Parsed:
        return self.parse_all([file])[file.path] if file else Parsed()

    def read(self, blob: str) -> bytes:
        return self.objects.read(blob, MAX_RECORD_BYTES)

    def page(self, file: File) -> Page:
        return Page.parse(self.read(file.blob), markdown=file.path.endswith(".md"))

    def file(self, path: str, data: bytes) -> File:
        return File(path, self.objects.write(data))

    def _id_in(self, file: File) -> str | None:
        try:
            found = _ID_LINE.search(self.read(file.blob))
        except Unreadable:
            return None
        return found[1].decode() if found else None

    def _parse(self, file: File) -> Parsed:
        data = self.read(file.blob)
        if layout.is_page(file.path):
            return Parsed(record=parse_record(data))
        if layout.is_record(file.path):
            return Parsed(node=parse_yaml(data, Node))
        return Parsed(entry=parse_yaml(data, LedgerEntry))


class Contents(NamedTuple):
    units: dict[str, Unit]
    records: dict[str, Record]
    nodes: dict[str, Node]
    entries: dict[str, LedgerEntry]
    # By the id of the unit that they concern. A file that cannot be read at all goes by its name.
    problems: dict[str, list[Problem]]


class Snapshot:
    def __init__(self, shelf: Shelf, files: Files) -> None:
        self.shelf = shelf
        self.files = files

    def changed(self, changes: Changes) -> "Snapshot":
        if not changes:
            return self
        return Snapshot(self.shelf, {path: blob for path, blob in (self.files | changes).items() if blob})

    @property
    def units(self) -> dict[str, Unit]:
        return self._contents.units

    @property
    def records(self) -> dict[str, Record]:
        return self._contents.records

    @property
    def nodes(self) -> dict[str, Node]:
        return self._contents.nodes

    @property
    def entries(self) -> dict[str, LedgerEntry]:
        return self._contents.entries

    @property
    def broken(self) -> dict[str, list[Problem]]:
        return self._contents.problems

    @property
    def problems(self) -> list[Problem]:
        return [problem for problems in self.broken.values() for problem in problems]

    @cached_property
    def other_files(self) -> Files:
        """Settings, marks, and whatever else people keep on the branch."""
        claimed = {file.path for unit in self.units.values() for file in unit if file}
        return {path: blob for path, blob in self.files.items() if path not in claimed}

    def unit(self, record_id: str) -> Unit:
        return self.units.get(record_id) or Unit()

    def known_as(self, record_id: str) -> Known:
        if record := self.records.get(record_id):
            return Known(record_id, record.header.number, next((s.path for s in record.header.sources), ""))
        entry = self.entries.get(record_id)
        return Known(record_id, entry.number, entry.source.path) if entry else Known(record_id)

    def title(self, record_id: str) -> str:
        if node := self.nodes.get(record_id):
            return f"{node.kind} {node.name}"
        record, entry = self.records.get(record_id), self.entries.get(record_id)
        return record.header.title if record else entry.title if entry else record_id

    def kind(self, record_id: str) -> Kind | None:
        record = self.records.get(record_id)
        holder = record.header if record else self.nodes.get(record_id) or self.entries.get(record_id)
        return holder.kind if holder else None

    def can_read(self, record_id: str) -> bool:
        return record_id in self.records or record_id in self.nodes

    def require_readable(self, record_id: str) -> None:
        if problems := self.broken.get(record_id):
            raise KbError(f"{problems[0]}", "kb never writes over a file that it cannot read. Mend it first.")

    def mark(self, topic: str) -> Mark | None:
        path = layout.mark_path(topic)
        try:
            return parse_yaml(self.shelf.read(self.files[path]), Mark) if path in self.files else None
        except Unreadable as error:
            raise KbError(f"{path}:{error.line}: {error.message}", "Mend the file or delete it, and commit.") from error

    @cached_property
    def _contents(self) -> Contents:
        files = [File(*item) for item in sorted(self.files.items()) if layout.is_unit_file(item[0])]
        parsed_at = self.shelf.parse_all(files)
        contents = Contents({}, {}, {}, {}, {})
        for file in files:
            _add(contents, file, parsed_at[file.path])
        return contents


def _add(contents: Contents, file: File, parsed: Parsed) -> None:
    record_id = parsed.declared_id or layout.stem(file.path)
    record, entry = contents.units.get(record_id, (None, None))
    is_record = layout.is_record(file.path)
    if parsed.error:
        contents.problems.setdefault(record_id, []).append(Problem(file.path, parsed.line, parsed.error))
    if first := record if is_record else entry:
        clash = Problem(file.path, None, f"it has the id {record_id}, and so has {first.path}")
        contents.problems.setdefault(record_id, []).append(clash)
        return
    contents.units[record_id] = Unit(file, entry) if is_record else Unit(record, file)
    if parsed.record:
        contents.records[record_id] = parsed.record
    if parsed.node:
        contents.nodes[record_id] = parsed.node
    if parsed.entry:
        contents.entries[record_id] = parsed.entry
