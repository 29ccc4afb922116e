"""Compares what the chats showed with the records and the ledger, and works out what to propose."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kb.index.closeness import Closeness
from kb.pipeline.chats.findings import Candidate, Reading, source_path
from kb.pipeline.chats.records import new_unit, with_source, with_turn
from kb.pipeline.chats.repeats import Known
from kb.pipeline.chats.withdrawing import withdrawn_from
from kb.pipeline.passes import changes_for
from kb.query.resolver import Resolver
from kb.records import layout
from kb.records.ids import make_id
from kb.records.parsing import Record
from kb.records.summary import RETIRED
from kb.records.types import LedgerEntry
from kb.records.vocabulary import CLAIM_KINDS, UNSTATED_GROUNDINGS
from kb.store.proposal import Proposal, proposals
from kb.store.snapshot import Unit

_MOST_SOURCES = 5
_LONGEST_WORDING = 300


class Find(NamedTuple):
    candidate: Candidate
    reading: Reading

    @property
    def path(self) -> str:
        return source_path(self.reading.chat)


@dataclass
class Tally:
    new: list[str] = field(default_factory=list)
    # Records that got a further source.
    confirmed: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    # For a new record, the one that it is close to without repeating it.
    close_to: dict[str, str] = field(default_factory=dict)
    # Findings that a person has dismissed, and those that wait until there is room.
    dismissed: int = 0
    held_back: int = 0


class Reconciliation:
    """`changes` adds the findings to the proposal, the surest first, until `limit` new records wait in it."""

    def __init__(self, proposal: Proposal, readings: Sequence[Reading], closeness: Closeness, limit: int) -> None:
        self.tally = Tally()
        self._reviewed, self._shelf = proposal.reviewed, proposal.reviewed.shelf
        self._wanted = withdrawn_from(proposal, readings)
        self.tally.withdrawn = list(self._wanted)
        self._state = proposal.proposed.changed(changes_for(proposal, self._wanted))
        self._placer, self._resolver = layout.Placer(self._state.files), Resolver(proposal.store.repository)
        self._records, self._entries = dict(self._state.records), dict(self._state.entries)
        self._room = limit - len(self._state.records.keys() - self._reviewed.records.keys())
        # The records that wait in another proposal.
        self._elsewhere: set[str] = set()
        # For each record, the days of the accepted ones that replace it.
        self._successors: dict[str, list[datetime.date | None]] = defaultdict(list)
        self._drawn = Counter[str]()
        self._known = Known(closeness)
        if turns := self._unknown_turns(readings):
            self._learn(proposal)
        for finds in turns:
            self._take(finds)
        self.changes = changes_for(proposal, self._wanted)

    def _unknown_turns(self, readings: Sequence[Reading]) -> list[list[Find]]:
        """Goes by the turn and not by the wording, which a model changes from one run to the next."""
        drawn_on: dict[str, list[LedgerEntry]] = defaultdict(list)
        for entry in self._entries.values():
            for turn in entry.turns:
                drawn_on[turn].append(entry)
        by_turn: dict[str, list[Find]] = defaultdict(list)
        for find in _each_once(readings):
            entries = drawn_on[find.candidate.turn]
            if any(self._covers(entry, find.candidate) for entry in entries):
                continue
            if any(self._state.unit(entry.id).dismissed for entry in entries):
                self.tally.dismissed += 1
            else:
                by_turn[find.candidate.turn].append(find)
        return sorted(by_turn.values(), key=_rank)

    def _covers(self, entry: LedgerEntry, found: Candidate) -> bool:
        """A model may add to what the structure of its turn showed, but not to what a model made of it."""
        if entry.kind != found.kind or not (record := self._state.records.get(entry.id)):
            return entry.kind == found.kind and entry.id in self._state.broken
        quotes = (source.quote for source in record.header.sources if source.quote)
        is_quoted = any(quote in found.quote or found.quote in quote for quote in quotes)
        return is_quoted or found.basis != "model" or entry.confidence is not None

    def _learn(self, proposal: Proposal) -> None:
        for other in proposals(proposal.store):
            for change in other.changes if other.topic != proposal.topic else ():
                self._elsewhere.add(change.id)
                if record := other.proposed.records.get(change.id):
                    self._records[change.id] = record
                if entry := other.proposed.entries.get(change.id):
                    self._entries[change.id] = entry
        for record_id in sorted(self._records.keys() | self._entries.keys()):
            if record := self._records.get(record_id):
                if record.header.kind in CLAIM_KINDS and record.header.grounding not in UNSTATED_GROUNDINGS:
                    self._known.add(record_id, _wordings(record))
                for replaced in record.header.supersedes if record.header.status == "accepted" else ():
                    self._successors[replaced].append(record.header.date)
            elif (entry := self._entries[record_id]).kind in CLAIM_KINDS:
                self._known.add(record_id, [entry.title, entry.source.quote or ""])

    def _take(self, finds: list[Find]) -> None:
        """A turn's findings go together, since the ledger knows the whole turn as soon as one is in."""
        if self._room <= 0 and (novel := sum(not self._repeated_by(find)[0] for find in finds)):
            self.tally.held_back += novel
            return
        for find in finds:
            repeated, close = self._repeated_by(find)
            if not repeated:
                self._add(find, close)
            elif any(record_id not in self._records for record_id in repeated):
                self.tally.dismissed += 1
            elif all(self._is_news_to(record_id, find) for record_id in repeated):
                self._confirm(repeated[0], find)

    def _repeated_by(self, find: Find) -> tuple[list[str], list[str]]:
        """The records and dismissals that it repeats, and the records that it is only close to."""
        like = self._known.like(find.candidate.title)
        repeated = [record_id for record_id in like.repeated if self._can_be_repeated(record_id, find.candidate)]
        return repeated, [record_id for record_id in (*like.repeated, *like.close) if record_id in self._records]

    def _can_be_repeated(self, record_id: str, found: Candidate) -> bool:
        """To choose again what the team had given up is a new decision."""
        record = self._records.get(record_id)
        if ((record.header if record else self._entries[record_id]).kind == "problem") != (found.kind == "problem"):
            return False
        if record is None:
            return True
        if ends := self._successors.get(record_id):
            return all(end and found.date and found.date <= end for end in ends)
        return record.header.status not in RETIRED

    def _is_news_to(self, record_id: str, find: Find) -> bool:
        """One that waits in another proposal gets its source later, or the two proposals would collide."""
        entry, sources = self._entries.get(record_id), self._records[record_id].header.sources
        return not (
            record_id in self._elsewhere
            or record_id in self._state.broken
            or record_id in find.reading.served
            or (entry and not set(entry.turns).isdisjoint(find.reading.acts))
            or len(sources) >= _MOST_SOURCES
            or any(source.path == find.path for source in sources)
        )

    def _add(self, find: Find, close: list[str]) -> None:
        found = find.candidate
        taken = self._state.units.keys() | self._records.keys() | self._entries.keys()
        self._drawn[origin := f"{found.turn} {found.kind} {found.quote}"] += 1
        record_id = make_id(found.title, f"{origin} {self._drawn[origin]}", taken)
        self._put(record_id, new_unit(record_id, found, find.path, self._shelf, self._placer, self._resolver))
        self._known.add(record_id, _wordings(self._records[record_id]))
        self._room -= 1
        self.tally.new.append(record_id)
        if close:
            self.tally.close_to[record_id] = close[0]

    def _confirm(self, record_id: str, find: Find) -> None:
        unit = self._wanted.get(record_id) or self._state.unit(record_id)
        unit = with_source(self._shelf, unit, find.candidate, find.path)
        self._put(record_id, with_turn(self._state, record_id, unit, find.candidate.turn))
        if record_id not in (*self.tally.new, *self.tally.confirmed):
            self.tally.confirmed.append(record_id)

    def _put(self, record_id: str, unit: Unit) -> None:
        record, entry = self._shelf.parsed(unit.record).record, self._shelf.parsed(unit.entry).entry
        assert record and entry
        self._wanted[record_id], self._records[record_id], self._entries[record_id] = unit, record, entry


def _each_once(readings: Sequence[Reading]) -> Iterator[Find]:
    """A fork repeats the turns of its origin, which is the earlier of the two and keeps them."""
    owners: dict[str, Reading] = {}
    for reading in readings:
        for candidate in reading.candidates:
            if owners.setdefault(candidate.turn, reading) is reading:
                yield Find(candidate, reading)


def _rank(finds: list[Find]) -> tuple[float, int]:
    """Of two that are as sure, the later is likelier still to hold."""
    day = finds[0].candidate.date or datetime.date.min
    return -max(find.candidate.confidence for find in finds), -day.toordinal()


def _wordings(record: Record) -> list[str]:
    opening = re.split(r"(?<=[.!?])\s|\n\n", record.body.strip(), maxsplit=1)[0]
    is_claim = len(opening) <= _LONGEST_WORDING and not opening.startswith("#") and "?" not in opening
    return [record.header.title, opening if is_claim else ""]
