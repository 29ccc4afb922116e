"""Gathers every ground on which a current decision governs some paths."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from kb.base.audience import worded
from kb.index.catalog import Catalog
from kb.query.governance.citations import Citation, Citations
from kb.query.governance.ground import Ground, breadth
from kb.query.governance.patterns import Patterns
from kb.query.governance.services import Services
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.records.vocabulary import UNSTATED_GROUNDINGS


class Jurisdiction:
    def __init__(self, catalog: Catalog, *, unverified: bool = False) -> None:
        self._unverified = unverified
        self._headers = {key: header for key, header in catalog.headers.items() if header.is_claim}
        self._patterns = Patterns(self._headers.values())
        self._services = Services(catalog, (header for header in self._headers.values() if header.current))
        self._citations = Citations(self._headers.values())
        self._grounds: dict[str, dict[Ground, None]] = defaultdict(dict)
        self._covered: set[tuple[str, ...]] = set()
        # Those that comments name keep the order in which they were added.
        self._cited: dict[str, int] = {}
        # About comments that lead to no current decision.
        self.notes: list[str] = []

    @property
    def problems(self) -> list[Problem]:
        return list(self._patterns.problems)

    def add_path(self, path: str, *, as_part_of: str | None = None) -> None:
        """A folder ends with a slash."""
        for record_id, ground in (*self._patterns.covering(path), *self._services.covering(path)):
            if as_part_of:
                if (key := (record_id, ground.by, ground.match, as_part_of)) in self._covered:
                    continue
                self._covered.add(key)
                ground = replace(ground, path=as_part_of)
            for heir in self._in_force(record_id):
                # A successor that says for itself where it applies takes over no more than that.
                if heir.id == record_id or not heir.applies_to:
                    self._add(heir, ground, record_id)

    def citations_in(self, path: str, text: str) -> Iterator[Citation]:
        return self._citations.made_in(path, text)

    def add_citation(self, path: str, citation: Citation) -> None:
        place, (record_id, *namesakes) = f"{path}:{citation.line} names {citation.name}", citation.ids
        if namesakes:
            self.notes.append(f"{place}, which may be any of {', '.join(citation.ids)}. Write its id there.")
            return
        heirs = list(self._in_force(record_id))
        if not heirs:
            self.notes.append(f"{place}, which no longer holds, and has no successor that does.")
        for heir in heirs:
            self._cited.setdefault(heir.id, len(self._cited))
            self._add(heir, Ground(by="comment", path=path, line=citation.line, match=citation.name), record_id)

    def ranked(self) -> dict[str, list[Ground]]:
        """The most specific first, and of equals the newest. A mere proposal comes after all that was decided."""
        grounds = {record_id: sorted(found, key=breadth) for record_id, found in self._grounds.items()}

        def rank(record_id: str) -> tuple[object, ...]:
            header = self._headers[record_id]
            best = grounds[record_id][0]
            age = -header.date.toordinal() if header.date else 0
            return header.status == "proposed", breadth(best), self._cited.get(record_id, 0), age, record_id

        return {record_id: grounds[record_id] for record_id in sorted(grounds, key=rank)}

    def _add(self, header: Summary, ground: Ground, named: str) -> None:
        if self._unverified or header.grounding not in UNSTATED_GROUNDINGS:
            self._grounds[header.id][ground if named == header.id else replace(ground, through=named)] = None
            return
        hint = worded("Add --unverified", for_agent="Set include_unverified")
        note = f"A record from a model or from outside the team applies here too. {hint} to see it."
        if note not in self.notes:
            self.notes.append(note)

    def _in_force(self, record_id: str) -> Iterator[Summary]:
        """The decision itself, or else what has replaced it in the end."""
        line = [record_id]
        for key in line:
            header = self._headers.get(key)
            if header and header.current:
                yield header
            elif header:
                line += [successor for successor in header.replaced_by if successor not in line]
