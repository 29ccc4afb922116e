"""Drafts the team's next document: its number, its place and its text."""

from collections.abc import Container, Iterator
from dataclasses import replace

from kb.base.errors import KbError, Unreadable
from kb.pipeline.patterns.placing import checked_place, files_under
from kb.records.types import LedgerEntry
from kb.sources import documents
from kb.sources.documents.forms.families import member_at, numbers_by_shelf
from kb.sources.documents.forms.form import Form
from kb.sources.documents.forms.writing import Content, Predecessor, files_for, path_for
from kb.store.authoring import Draft
from kb.store.desk import everywhere, find_record
from kb.store.store import Store


def draft(store: Store, form: Form, given: Draft, number: int | None, stated: Container[str]) -> dict[str, str]:
    """The files to write, by path. `stated` names what the person gave, as opposed to a default."""
    content = Content(
        title=" ".join(given.title.split()),
        date=given.date,
        # An RFC or a design is written to be discussed.
        status=given.status if "status" in stated or form.family == "adr" else "proposed",
        decision=given.decision,
        why=given.why,
        rejected=given.rejected,
        deciders=given.deciders,
        authors=list(filter(None, [store.repository.config.get("user.name")])),
        tags=given.tags,
        supersedes=[_predecessor(store, name) for name in given.supersedes],
        applies_to=given.applies_to,
        insisted=[name for name in ("status", "date") if name in stated],
    )
    if not content.title:
        raise KbError("A decision needs a title.")
    path = path_for(form, replace(content, number=1))
    checked_place(store.repository, path)
    if not documents.is_document(path):
        raise KbError(f"The pattern {form.id} names {path!r}, which is not a document.")
    files = files_for(form, replace(content, number=number or _next_number(store, form, path)))
    first, *beside = files
    if not set(beside) <= set(documents.sidecars(first)):
        raise KbError(f"The pattern {form.id} names {form.sidecar_name!r}, which is no sidecar that kb reads.")
    return files


def _predecessor(store: Store, name: str) -> Predecessor:
    record_id = find_record(store, name)
    records = (snapshot.records.get(record_id) for snapshot in everywhere(store))
    header = next((record.header for record in records if record), None)
    source = header.sources[0] if header and header.sources else None
    if not (header and source and source.is_file and not source.quote):
        raise KbError(
            f"{record_id} has no document that a new one could link to.",
            "Leave --supersedes out, and run `kb supersede` once the new document is scanned.",
        )
    return Predecessor(header.number or header.title, _number_in(header.number), "" if source.anchor else source.path)


def _next_number(store: Store, form: Form, first_path: str) -> int:
    entries = [entry for snapshot in everywhere(store) for entry in snapshot.entries.values()]
    numbers = _in_log(store, form, entries) if form.log else _in_folder(store, form, first_path, entries)
    return max(numbers, default=0) + 1


def _in_folder(store: Store, form: Form, first_path: str, entries: list[LedgerEntry]) -> Iterator[int]:
    own, root = member_at(first_path), (form.numbered_in or form.folder).removesuffix("/")
    committed = store.objects.files(store.source_tip) if store.source_tip else {}
    paths = {*committed, *files_under(store.repository, root), *(entry.source.path for entry in entries)}
    inside = (path for path in paths if (root == "." or path.startswith(f"{root}/")) and documents.is_document(path))
    members = [member for member in map(member_at, inside) if member.name.series == own.name.series]
    numbers = numbers_by_shelf(members)
    # Some teams number only the title.
    shelves = {member.path: member.shelf for member in members}
    for entry in entries:
        if entry.source.path in shelves and not entry.source.anchor and (number := _number_in(entry.number)):
            numbers[shelves[entry.source.path]].add(number)
    here = numbers[own.shelf]
    for shelf, found in numbers.items():
        counts_apart = not form.numbered_in and (root == "." or 2 * len(found & here) > len(found))
        if shelf == own.shelf or not counts_apart:
            yield from found


def _in_log(store: Store, form: Form, entries: list[LedgerEntry]) -> Iterator[int]:
    yield from (_number_in(entry.number) or 0 for entry in entries if entry.source.path == form.log)
    file = checked_place(store.repository, form.log)
    blob = store.objects.blob_at(store.source_tip, form.log) if store.source_tip else None
    versions = [store.shelf.read(blob)] if blob else []
    for data in versions + ([file.read_bytes()] if file.is_file() else []):
        try:
            yield from (entry.number or 0 for entry in documents.read_document(form.log, data, {}).entries)
        except Unreadable as error:
            raise KbError(f"{form.log}:{error.line}: {error.message}") from error


def _number_in(label: str | None) -> int | None:
    digits = (label or "").rpartition("-")[2]
    return int(digits) if digits.isdecimal() else None
