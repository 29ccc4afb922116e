"""Turns the files that a step changed into the records that it changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kb.records import layout
from kb.records.ids import Known
from kb.records.summary import NEVER_ADOPTED
from kb.records.types import LedgerEntry
from kb.store.lineage import Commit
from kb.store.snapshot import File, Parsed, Unit
from kb.store.steps import Step
from kb.store.store import Store


class Movement(NamedTuple):
    """Each side holds only the files that the step changed."""

    id: str
    before: Unit
    after: Unit


class Subject(NamedTuple):
    id: str
    kind: str | None
    title: str
    number: str | None
    source: str = ""


class Movements:
    def __init__(self, store: Store, commits: Iterable[Commit]) -> None:
        self._store = store
        self._parsed: dict[File, Parsed] = {}
        self._entry_paths: dict[str, set[str]] = defaultdict(set)
        self._record_files: dict[str, list[File]] = defaultdict(list)
        self._versions = [
            File(path, after)
            for commit in commits
            for path, (_, after) in commit.edits.items()
            if after and layout.is_unit_file(path)
        ]
        for file in self._versions:
            name = file.path.rpartition("/")[2].rpartition(".")[0]
            if layout.is_entry(file.path):
                self._entry_paths[name].add(file.path)
            else:
                self._record_files[name].append(file)

    def of(self, step: Step) -> Iterator[Movement]:
        sides = [
            [
                File(path, blob)
                for path, edit in step.edits.items()
                if (blob := edit[side]) and layout.is_unit_file(path)
            ]
            for side in (0, 1)
        ]
        self._load(file for files in sides for file in files)
        before, after = map(self._units, sides)
        for record_id in before | after:
            yield Movement(record_id, before.get(record_id, Unit()), after.get(record_id, Unit()))

    def parsed(self, file: File | None) -> Parsed:
        if file and file not in self._parsed:
            self._load([file])
        return self._parsed[file] if file else Parsed()

    def entry_at(self, commit: str, record_id: str) -> LedgerEntry | None:
        blobs = ((path, self._store.objects.blob_at(commit, path)) for path in self._entry_paths.get(record_id, ()))
        return next((self.parsed(File(path, blob)).entry for path, blob in blobs if blob), None)

    def retired_by(self, file: File | None) -> set[str]:
        header = record.header if (record := self.parsed(file).record) else None
        return set(header.supersedes) - {header.id} if header and header.status not in NEVER_ADOPTED else set()

    def subject(self, record_id: str, *versions: File | None) -> Subject:
        """As the first readable of the versions has it, or else as it was last known."""
        for file in (*versions, *reversed(self._record_files.get(record_id, ()))):
            if found := _subject_of(self.parsed(file)):
                return found
        return Subject(record_id, None, record_id, None)

    def all_ever_known(self) -> list[Known]:
        self._load(self._versions)
        records_last = sorted(self._versions, key=lambda file: not layout.is_entry(file.path))
        subjects = {one.id: one for file in records_last if (one := _subject_of(self._parsed[file]))}
        return [Known(one.id, one.number, one.source) for one in subjects.values()]

    def concerning(self, record_id: str) -> set[str]:
        """The paths that ever held the record, or a decision that supersedes it."""
        self._load(self._versions)
        return {
            file.path for file in self._versions if self._id_of(file) == record_id or record_id in self.retired_by(file)
        }

    def _units(self, files: Iterable[File]) -> dict[str, Unit]:
        units: dict[str, Unit] = {}
        for file in files:
            record, entry = units.get(record_id := self._id_of(file), (None, None))
            units[record_id] = Unit(record, file) if layout.is_entry(file.path) else Unit(file, entry)
        return units

    def _id_of(self, file: File) -> str:
        return self._parsed[file].declared_id or layout.stem(file.path)

    def _load(self, files: Iterable[File]) -> None:
        # The shelf answers by path, so each version goes under a name of its own.
        named = {
            f"{file.path[: file.path.index('/')]}/{file.blob}/{file.path}": file
            for file in files
            if file not in self._parsed
        }
        parsed = self._store.shelf.parse_all(File(name, file.blob) for name, file in named.items())
        self._parsed |= {file: parsed[name] for name, file in named.items()}


def _subject_of(parsed: Parsed) -> Subject | None:
    if parsed.record:
        header = parsed.record.header
        return Subject(header.id, header.kind, header.title, header.number, next((s.path for s in header.sources), ""))
    if node := parsed.node:
        return Subject(node.id, node.kind, f"{node.kind} {node.name}", None)
    entry = parsed.entry
    return Subject(entry.id, entry.kind, entry.title, entry.number, entry.source.path) if entry else None
