"""The decisions that the code is held to, each with its words and its document."""

from collections.abc import Iterator
from dataclasses import dataclass

from kb.base.errors import Unreadable
from kb.base.redaction import redact_tokens
from kb.base.text import clipped
from kb.check.verify.finding import Finding, Side, finding_id
from kb.index.catalog import Catalog
from kb.index.readings import Readings
from kb.records.evidence import lines_like
from kb.records.fields import REJECTED, is_edited
from kb.records.page import BODY
from kb.records.summary import Summary
from kb.sources.documents import Excerpt
from kb.sources.documents.reading import Entry

_QUOTED_LETTERS = 220


@dataclass
class Subject:
    header: Summary
    body: str
    # What its document says by itself, if it has one.
    entry: Entry | None = None
    # The document's whole text. Only while the record still stands for it: reviewed words win over the source's.
    excerpt: Excerpt | None = None

    @property
    def binds(self) -> bool:
        return self.header.current and self.header.status != "proposed"

    @property
    def name(self) -> str:
        return f"{self.header.number or ''} “{self.header.title}”".lstrip()

    def quoting(self, words: str) -> Side:
        source = next(iter(self.header.sources), None)
        lines = lines_like(words[:80], self.excerpt.text.split("\n")) if self.excerpt else []
        line = self.excerpt.line + lines[0] - 1 if self.excerpt and lines else None
        text = clipped(redact_tokens(words), _QUOTED_LETTERS)
        return Side(text=text, record=self.header.id, path=source.place if source else None, line=line)


def drift(check: str, subjects: list[Subject], about: str, message: str, sides: list[Side], hint: str) -> Finding:
    records = tuple(subject.header.id for subject in subjects)
    name = finding_id("drift", check, records, about)
    return Finding(id=name, kind="drift", check=check, records=records, message=message, sides=tuple(sides), hint=hint)


def subjects_in(catalog: Catalog) -> dict[str, Subject]:
    """The team's decisions, retired ones too."""
    return {subject.header.id: subject for subject in _subjects(catalog)}


def _subjects(catalog: Catalog) -> Iterator[Subject]:
    snapshot = catalog.snapshot
    headers = [one for _, one in sorted(catalog.summaries.items()) if one.kind == "decision" and one.is_the_teams]
    paths = {source.path for one in headers for source in one.sources[:1] if source.blob} & catalog.code.keys()
    attempts = Readings(catalog.store, catalog.code).read(paths)
    for header in headers:
        subject = Subject(header, snapshot.records[header.id].body)
        source = next(iter(header.sources), None)
        if source and source.path in paths and not header.stale and (reading := attempts[source.path].reading):
            subject.entry = next((entry for entry in reading.entries if entry.anchor == source.anchor), None)
            if not was_edited(catalog, header.id, "title", BODY, REJECTED):
                try:
                    subject.excerpt = catalog.excerpt(source)
                except Unreadable:
                    subject.entry = None
        yield subject


def was_edited(catalog: Catalog, record_id: str, *fields: str) -> bool:
    file, entry = catalog.snapshot.unit(record_id).record, catalog.snapshot.entries.get(record_id)
    if not (file and entry):
        return True
    page = catalog.store.shelf.page(file)
    return any(is_edited(page, name, entry.fields) for name in fields)
