"""One page for each record, and one file that says what code each governs."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property, partial
from typing import Any
from urllib.parse import unquote

import msgspec

from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.history.events import Event
from kb.query.history.log import Log, log
from kb.records.rules import bans_in
from kb.records.summary import Summary
from kb.records.types import ID_PATTERN, SPEC, Source
from kb.review.links import file_url
from kb.web import markdown
from kb.web.edition import Edition
from kb.web.governed import governed_code
from kb.web.views import Data
from kb.web.views.decisions import brief

_SHOWN_AS_STORED = ("scope", "grounding", "deciders", "tags", "services", "entities", "applies_to", "stale_reason")


def data(edition: Edition) -> Data:
    def governed() -> object:
        with edition.aside() as store:
            return governed_code(Catalog(store, REVIEWED))

    pages, snapshot = _Pages(edition), edition.catalog.snapshot
    # A broken file goes by its name, which may be anything.
    ids = [*snapshot.records, *(name for name in snapshot.broken if re.fullmatch(ID_PATTERN, name))]
    return {record_id: partial(pages.page, record_id) for record_id in ids} | {"all.governed": governed}


class _Pages:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._catalog = edition, edition.catalog

    def page(self, record_id: str) -> dict[str, Any]:
        catalog = self._catalog
        problems = catalog.snapshot.broken.get(record_id, [])
        if not (record := catalog.summaries.get(record_id)):
            return {"id": record_id, "broken": True, "problems": problems}
        events, notes = self._history(record_id)
        body = catalog.snapshot.records[record_id].body
        return {
            **brief(record),
            **{name: getattr(record, name) for name in _SHOWN_AS_STORED},
            "problems": problems,
            "undated": not record.date,
            "file": record.file,
            "file_url": catalog.commit and file_url(catalog.store.repository, catalog.commit, record.file),
            "body": markdown.render(body, record.title, partial(self._linked_record, record)),
            "sources": [self._source(source) for source in record.sources],
            "symbols": record.symbols,
            "rules": [
                ban._asdict() | {"hint": rule.hint}
                for rule in record.rules
                for ban in bans_in(msgspec.to_builtins(rule), record.applies_to)
            ],
            "chain": self._chain(record),
            "replaced_by": self._briefs((*record.replaced_by, *record.replaced_by_broken)),
            "related": {
                "Gathers": self._briefs(record.members),
                "Rests on": self._briefs(record.cites),
                "Mentioned in": self._briefs(tuple(self._mentions[record_id])),
            },
            "history": [_event(event) for event in events],
            "history_notes": notes,
        }

    def _linked_record(self, record: Summary, address: str) -> str | None:
        """A link starts from the record's file, or from the document that its text was taken from."""
        target = unquote(address.partition("#")[0])
        for start in (record.file, *(source.path for source in record.sources)):
            ids = self._ids_by_file.get(posixpath.normpath(posixpath.join(posixpath.dirname(start), target)), set())
            if len(ids) == 1:
                return f"#/record/{min(ids)}"
        return None

    @cached_property
    def _ids_by_file(self) -> dict[str, set[str]]:
        ids = defaultdict(set)
        for record in self._catalog.summaries.values():
            ids[record.file].add(record.id)
            for source in record.sources if record.kind == "decision" else ():
                ids[source.path].add(record.id)
        return ids

    def _source(self, source: Source) -> dict[str, Any]:
        catalog, url = self._catalog, None
        if markdown.is_safe_link(source.path):
            url = source.path
        elif source.path.startswith(SPEC) and (spec := source.path.removeprefix(SPEC)) in catalog.summaries:
            url = f"#/record/{spec}"
        elif catalog.code_commit and source.path in catalog.code:
            url = file_url(catalog.store.repository, catalog.code_commit, source.path)
        return {"place": source.place, "url": url, "quote": source.quote, "agreed": source.agreed}

    def _briefs(self, ids: tuple[str, ...]) -> list[dict[str, Any]]:
        """One that is gone or broken is named all the same."""
        summaries = self._catalog.summaries
        return [brief(summaries[key]) if key in summaries else {"id": key, "missing": True} for key in ids]

    def _chain(self, record: Summary) -> list[dict[str, Any]]:
        """All that it descends from, itself, and all that descends from it."""
        later = self._line(record.id, "superseded_by")
        ids = dict.fromkeys([*reversed(self._line(record.id, "supersedes")), *later])
        return self._briefs(tuple(ids)) if len(ids) > 1 else []

    def _line(self, start: str, link: str) -> list[str]:
        line, seen = [start], {start}
        for record_id in line:
            found = [key for key in getattr(self._catalog.summaries.get(record_id), link, ()) if key not in seen]
            seen.update(found)
            line += found
        return line

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        mentions = defaultdict(list)
        for record in self._catalog.summaries.values():
            for record_id in {*record.members, *record.cites}:
                mentions[record_id].append(record.id)
        return mentions

    def _history(self, record_id: str) -> tuple[list[Event], list[str]]:
        """A reader asks for a few records, and an export for all."""
        if self._edition.local:
            story = log(self._edition.store, REVIEWED, record_id)
            return [event for event in story.events if event.id == record_id], story.notes
        return self._events_by_record[record_id], self._whole_log.notes

    @cached_property
    def _whole_log(self) -> Log:
        return log(self._edition.store, REVIEWED)

    @cached_property
    def _events_by_record(self) -> dict[str, list[Event]]:
        events = defaultdict(list)
        for event in self._whole_log.events:
            events[event.id].append(event)
        return events


def _event(event: Event) -> dict[str, Any]:
    """Without addresses, and without the fields' values: a proposed one may never have been approved."""
    return {
        **{name: getattr(event, name) for name in ("action", "change", "date", "pull_request", "reason")},
        "by": event.by and event.by.name,
        "commit": event.commit[:8],
        "fields": [field.name for field in event.fields],
    }
