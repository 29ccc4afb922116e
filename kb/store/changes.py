"""What a proposal would do to one record, in words that a reviewer uses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import asdict

from kb.base.text import counted
from kb.records.fields import differing_fields, edited_fields, label
from kb.records.ids import Known
from kb.records.types import Source
from kb.records.vocabulary import NODE_KINDS
from kb.store.objects import Changes
from kb.store.snapshot import Snapshot, Unit

Action = Literal["new", "changed", "removed", "dismissed", "restored", "noted"]

_LISTED_IN_A_COMMIT = 50


@dataclass(frozen=True)
class Change:
    id: str
    topic: str
    reviewed: Snapshot
    proposed: Snapshot

    @property
    def before(self) -> Unit:
        return self.reviewed.unit(self.id)

    @property
    def after(self) -> Unit:
        return self.proposed.unit(self.id)

    @property
    def action(self) -> Action:
        """`noted` touches only the ledger: a dismissed source moved, or the source changed a field that was edited."""
        before, after = self.before, self.after
        if before.record == after.record:
            return "dismissed" if before.absent else "noted"
        if after.record:
            return "changed" if before.record else "restored" if before.entry else "new"
        return "dismissed" if after.entry else "removed"

    @property
    def files(self) -> Changes:
        return self.before.changes_to(self.after)

    @property
    def title(self) -> str:
        return self._telling.title(self.id)

    @property
    def known_as(self) -> Known:
        return self._telling.known_as(self.id)

    @property
    def kind(self) -> str | None:
        return self._telling.kind(self.id)

    @property
    def source(self) -> Source | None:
        record, entry = self._telling.records.get(self.id), self._telling.entries.get(self.id)
        if record and record.header.sources:
            return record.header.sources[0]
        return Source(**asdict(entry.source)) if entry else None

    @property
    def fields(self) -> list[str]:
        """The fields that get another value."""
        if not (self.reviewed.can_read(self.id) and self.proposed.can_read(self.id)):
            return []
        pages = [self.reviewed.shelf.page(unit.record) for unit in (self.before, self.after) if unit.record]
        return [label(name) for name in differing_fields(*pages)]

    @property
    def quotes_to_show(self) -> list[Source]:
        """Those from chats, or else the words of a document that a new record rests on."""
        quotes_a_file = self.action == "new" and self.source and self.source.is_file and self.source.quote
        return self.new_quotes or ([self.source] if self.source and quotes_a_file else [])

    @property
    def new_quotes(self) -> list[Source]:
        """The sources with a quote that it would put on the branch."""
        old, new = self.reviewed.records.get(self.id), self.proposed.records.get(self.id)
        if self.before.absent and self.after.dismissed and self.source and self.source.is_chat and self.source.quote:
            return [self.source]
        known = old.header.sources if old else ()
        return (
            [source for source in new.header.sources if source.is_chat and source.quote and source not in known]
            if new
            else []
        )

    @property
    def overruled(self) -> list[str]:
        """The fields that the source has changed, where a person's edit stands instead."""
        old, new = self.reviewed.entries.get(self.id), self.proposed.entries.get(self.id)
        if not (old and new and self.before.record and self.after.record):
            return []
        changed = [name for name in old.fields | new.fields if old.fields.get(name) != new.fields.get(name)]
        page = self.reviewed.shelf.page(self.after.record) if self.proposed.can_read(self.id) else None
        edited = map(label, edited_fields(page, new.fields)) if page else ()
        return [name for name in edited if name in changed and name not in ("sources", "members")]

    @property
    def stays_hidden(self) -> bool:
        """Whether it is a new decision that readers would not be given even once it is approved."""
        record = self.proposed.records.get(self.id) if self.action == "new" else None
        return record is not None and (record.header.kind, record.header.grounding) == ("decision", "model")

    @property
    def detail(self) -> str:
        """What to put after the title, if anything."""
        remarks = [", ".join(name for name in self.fields if name != "sources")]
        old, new = self.reviewed.entries.get(self.id), self.proposed.entries.get(self.id)
        if old and new and self.kind == "decision" and old.source.path != new.source.path:
            remarks.append(f"moved from {old.source.path}")
        if self.before.record and self.new_quotes:
            remarks.append("said again in a chat")
        if self.before.dismissed and self.after.dismissed:
            remarks.append("it stays dismissed, unless you run `kb restore`")
        if self.stays_hidden:
            remarks.append("only a model says so: answers leave it out, unless you set its grounding to `stated`")
        if overruled := self.overruled:
            remarks.append(f"the source changed {', '.join(overruled)}, but a person's edit stands")
        return f" ({text})" if (text := "; ".join(filter(None, remarks))) else ""

    @property
    def _telling(self) -> Snapshot:
        return self.reviewed if self.after.absent else self.proposed


def changes_from(before: Snapshot, after: Snapshot, topic: str) -> list[Change]:
    if after is before:
        return []
    changed = (key for key in before.units | after.units if before.units.get(key) != after.units.get(key))
    found = (Change(record_id, topic, before, after) for record_id in changed)
    return sorted(found, key=lambda change: (change.known_as.path, change.id))


def tally(changes: Sequence[Change]) -> str:
    """Such as "3 new, 1 changed"."""
    return ", ".join(f"{count:,} {action}" for action, count in Counter(c.action for c in changes).most_common())


def headline(verb: str, changes: Sequence[Change]) -> str:
    if len(changes) > 1 and {change.action for change in changes} == {"new"}:
        kinds = {change.kind for change in changes}
        noun = "decisions" if kinds == {"decision"} else "parts of the graph" if kinds <= {*NODE_KINDS} else "records"
        return f"{verb} {len(changes):,} new {noun}"
    if len(changes) != 1:
        return f"{verb} {counted(len(changes), 'record')}: {tally(changes)}" if changes else f"{verb} other files"
    (change,) = changes
    what = {"changed": " a change to", "removed": " the removal of", "dismissed": " the dismissal of"}
    what |= {"restored": " the return of", "noted": " a ledger note on"}
    return f"{verb}{what.get(change.action, '')} “{change.title}”"


def itemised(changes: Sequence[Change]) -> str:
    """The body of a commit message."""
    lines = list(map(_item, changes[:_LISTED_IN_A_COMMIT]))
    if len(changes) > _LISTED_IN_A_COMMIT:
        lines.append(f"- and {len(changes) - _LISTED_IN_A_COMMIT:,} more")
    return "\n".join(lines)


def _item(change: Change) -> str:
    record = change.proposed.records.get(change.id) if change.action == "new" else None
    replaced = [change.proposed.known_as(old).number or old for old in record.header.supersedes] if record else []
    name = " ".join(filter(None, [change.known_as.number, change.title]))
    return f"- {change.action}: {name}{change.detail}" + (
        f", which supersedes {', '.join(replaced)}" if replaced else ""
    )
