"""Says what each step did to each record."""

import datetime
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from kb.query.history.fields import FieldChange, field_changes
from kb.query.history.movements import Movement, Movements
from kb.records.fields import edited_fields, label
from kb.records.types import Problem
from kb.store.lineage import Person
from kb.store.snapshot import File, Shelf
from kb.store.steps import Step, Via, is_among

Action = Literal[
    "proposed", "approved", "recorded", "edited", "dismissed", "restored", "removed", "reverted", "superseded"
]
Change = Literal["new", "changed", "removed"]


class Event(Struct, kw_only=True):
    id: str
    kind: str | None
    title: str
    number: str | None
    action: Action
    # What was proposed, approved, dismissed or reverted. None where the whole record was dismissed.
    change: Change | None = None
    # None where git did not keep it. `among` then lists those whom the commit names.
    by: Person | None
    among: list[Person] = []
    date: datetime.datetime
    commit: str
    via: Via | None
    pull_request: str | None
    fields: list[FieldChange] = []
    reason: str | None = None
    superseded_by: str | None = None
    pending: bool = False


class Events:
    def __init__(self, shelf: Shelf, movements: Movements) -> None:
        self._shelf, self._movements = shelf, movements
        self.problems: list[Problem] = []

    def of(self, step: Step, moved: Movement) -> Iterator[Event]:
        """In the order in which they happened."""
        for file in filter(None, moved.after):
            if error := (parsed := self._movements.parsed(file)).error:
                self.problems.append(Problem(f"{step.commit.id[:12]}:{file.path}", parsed.line, error))
        tell = {"proposed": self._proposed, "written": self._written, "landed": self._landed}[step.role]
        yield from tell(step, moved)

    def supersessions(self, step: Step, moved: Movement) -> Iterator[Event]:
        """What the step did to other records through this one. A mere proposal retires nothing."""
        if step.direct or step.role == "landed":
            before, after = (self._movements.retired_by(unit.record) for unit in (moved.before, moved.after))
            # Mending a broken file supersedes nothing anew.
            for old in () if self._movements.parsed(moved.before.record).error else sorted(after - before):
                yield self._event(step, moved._replace(id=old), "superseded", superseded_by=moved.id)

    def _proposed(self, step: Step, moved: Movement) -> Iterator[Event]:
        before, after = moved.before, moved.after
        if before.record and not after.record:
            # With its entry left, it is a reviewer who took it out of a squashed proposal.
            if before.entry and not after.entry:
                yield self._event(step, moved, "proposed", change="removed")
        elif after.record or (after.entry and not before.entry):
            by_reviewers = self._edited_in_review(moved) if step.commit.action != "propose" else []
            fields = [field for field in self._fields(moved) if field.name not in by_reviewers]
            if fields or not (before.record and by_reviewers):
                yield self._event(step, moved, "proposed", change=_change(moved), fields=fields)

    def _written(self, step: Step, moved: Movement) -> Iterator[Event]:
        before, after, commit = moved.before, moved.after, step.commit
        entry = self._movements.entry_at(commit.id, moved.id)
        if before.record and after.record and before.record.blob == after.record.blob:
            return
        if commit.is_revert and (before.record or after.record or not entry):
            undone = Movement(moved.id, after, before)
            yield self._event(step, moved, "reverted", change=_change(undone), fields=self._fields(moved))
        elif entry and _is_dismissal(moved):
            yield self._event(step, moved, "dismissed", reason=entry.dismissed)
        elif entry and commit.action == "dismiss":
            reason = entry.kept or commit.first_paragraph
            yield self._event(step, moved, "dismissed", change="removed" if entry.kept else "changed", reason=reason)
        elif before.record and after.record:
            fields = self._fields(moved)
            if not (commit.action == "supersede" and step.direct and self._movements.retired_by(after.record)):
                yield self._event(step, moved, "edited", fields=fields)
        elif before.record:
            yield self._event(step, moved, "removed")
        elif commit.action == "restore" or (after.record and entry and (before.entry or not after.entry)):
            yield self._event(step, moved, "restored")
        elif after.record:
            yield self._event(step, moved, "recorded")
        elif not entry and (forgotten := self._movements.parsed(before.entry).entry) and forgotten.dismissed:
            # Without its entry a dismissed record is proposed again.
            yield self._event(step, moved, "restored")

    def _landed(self, step: Step, moved: Movement) -> Iterator[Event]:
        before, after = moved.before, moved.after
        unknown: dict[str, Any] = {"by": None, "among": step.folded.co_authors} if step.folded else {}
        entry = self._movements.entry_at(step.commit.id, moved.id) if not after.record else None
        if entry and _is_dismissal(moved):
            if not is_among(moved.id, step.written):
                yield self._event(step, moved, "dismissed", reason=entry.dismissed, **unknown)
            return
        if (before.record and before.record.blob) == (after.record and after.record.blob):
            return
        fields = self._fields(moved)
        if (step.folded or moved.id in step.commit.editors) and not is_among(moved.id, step.written):
            names = self._edited_in_review(moved)
            edits = [one for one in fields if one.name in names] if before.record else self._values(moved, names)
            if edits:
                editor = step.commit.editors.get(moved.id)
                yield self._event(step, moved, "edited", fields=edits, **({"by": editor} if editor else unknown))
        yield self._event(step, moved, "approved", change=_change(moved), fields=fields)

    def _edited_in_review(self, moved: Movement) -> list[str]:
        """The fields that are not as the ledger has them, which no scan would have written."""
        record, entry = moved.after.record, self._movements.parsed(moved.after.entry).entry
        if not (record and entry and entry.fields and self._is_readable(record)):
            return []
        return [label(name) for name in edited_fields(self._shelf.page(record), entry.fields)]

    def _values(self, moved: Movement, names: list[str]) -> list[FieldChange]:
        """The value that was proposed is lost with the commit that held it."""
        if not (names and moved.after.record):
            return []
        values = {label(name): value for name, value in self._shelf.page(moved.after.record).fields.items()}
        return [FieldChange(name, None, values.get(name)) for name in names]

    def _fields(self, moved: Movement) -> list[FieldChange]:
        old, new = moved.before.record, moved.after.record
        if old and new and self._is_readable(old) and self._is_readable(new):
            return field_changes(self._shelf.page(old), self._shelf.page(new))
        return []

    def _is_readable(self, file: File) -> bool:
        return not self._movements.parsed(file).error

    def _event(self, step: Step, moved: Movement, action: Action, **details: Any) -> Event:
        versions = (moved.after.record, moved.before.record, moved.after.entry, moved.before.entry)
        subject = self._movements.subject(moved.id, *(() if action == "superseded" else versions))
        return Event(
            id=moved.id,
            kind=subject.kind,
            title=subject.title,
            number=subject.number,
            action=action,
            date=datetime.datetime.fromtimestamp(step.time, datetime.UTC),
            commit=step.commit.id,
            via=step.via,
            pull_request=step.commit.pull_request,
            by=details.pop("by", step.by),
            **details,
        )


def _change(moved: Movement) -> Change:
    return "new" if not moved.before.record else "changed" if moved.after.record else "removed"


def _is_dismissal(moved: Movement) -> bool:
    """Given that its entry is there afterwards."""
    before, after = moved.before, moved.after
    return not after.record and bool(before.record or (after.entry and not before.entry))
