"""Every record of one state of the knowledge, as readers get it."""

import datetime
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import asdict, replace

from kb.base.errors import KbError
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.base.memo import Memo
from kb.index.mentions import Mentions
from kb.index.scope import Scope
from kb.index.staleness import lost_by_their_specs, stale_reasons
from kb.records import layout
from kb.records.summary import Summary, derive_standing
from kb.records.types import Mark, Problem, Source
from kb.sources import documents
from kb.store import history, moments
from kb.store.changes import Change
from kb.store.last_readable import last_readable_headers
from kb.store.marks import is_behind, is_later
from kb.store.objects import Files
from kb.store.proposal import proposals
from kb.store.snapshot import Snapshot
from kb.store.store import Store


class Catalog:
    def __init__(self, store: Store, scope: Scope, snapshot: Snapshot | None = None) -> None:
        """`snapshot` is any state of the branch, to be read as if it were the reviewed one."""
        store.require_tip()
        self.store = store
        self.at = scope.at
        self.scope_name = scope.name
        self.commit = moments.commit_at(store, scope.at) if scope.at else store.reviewed
        self.reviewed = self.snapshot = snapshot or store.snapshot(self.commit)
        self.changes: dict[str, Change] = {}
        self.problems: list[Problem] = []
        self._excerpts: tuple[str, dict[str, documents.Excerpt]] = ("", {})
        self._passages: dict[str, Mapping[str, Any]] = {}
        if scope.pending:
            self._add_pending()
        self.problems = list(dict.fromkeys([*self.problems, *self.snapshot.problems]))
        self.notes = _notes_on_the_past(store, scope.at, self.commit) if scope.at else _notes(store)

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        return self._completed(self.headers, self.snapshot)

    @cached_property
    def headers(self) -> dict[str, Summary]:
        """Each header as it is written, with its standing. This much is known without a look at the code or a body."""
        headers = {
            record_id: Summary(**asdict(record.header), **self._standing(record_id))
            for record_id, record in self.snapshot.records.items()
        }
        settled = (record.header for record in self.reviewed.records.values())
        derive_standing(headers.values(), settled, last_readable_headers(self.store, self.reviewed, self.commit))
        return headers

    def summaries_of(self, ids: Iterable[str]) -> dict[str, Summary]:
        """For a reader that shows a few records of many."""
        headers = {record_id: self.headers[record_id] for record_id in ids}
        files = dict(file for record_id in headers for file in self.snapshot.unit(record_id) if file)
        return self._completed(headers, Snapshot(self.store.shelf, files)) if headers else {}

    def passages(self, record_id: str) -> Mapping[str, Any]:
        """The fields of a record's page, which include the parts of its body."""
        if record_id not in self._passages:
            file = self.snapshot.unit(record_id).record
            self._passages[record_id] = self.store.shelf.page(file).values if file else {}
        return self._passages[record_id]

    @property
    def node_summaries(self) -> list[Summary]:
        """The graph's records, in the shape that decisions are listed in."""
        return [
            Summary(
                id=node.id,
                kind=node.kind,
                title=node.name,
                grounding=node.grounding,
                sources=tuple(Source(path=item.path) for item in node.evidence),
                **self._standing(node.id),
            )
            for node in self.snapshot.nodes.values()
        ]

    @cached_property
    def code_commit(self) -> str | None:
        """The source branch's tip, unless the knowledge is from another time than that."""
        store, tip = self.store, self.store.source_tip
        if self._mark and store.objects.has(self._mark.commit) and (self.scope_name == "past" or self._code_is_behind):
            return self._mark.commit
        return tip

    @cached_property
    def code(self) -> Files:
        return self.store.objects.files(self.code_commit) if self.code_commit else {}

    def source_files(self, source: Source) -> Files:
        """A source and its sidecars as they stand. If it is gone, as it was when the record was made."""
        if source.path not in self.code:
            return {source.path: source.blob} if source.blob else {}
        return {path: self.code[path] for path in (source.path, *documents.sidecars(source.path)) if path in self.code}

    def excerpt(self, source: Source) -> documents.Excerpt | None:
        """The source's whole text for this record. Raises `Unreadable`."""
        blob = self.source_files(source).get(source.path)
        if blob is None:
            return None
        # A log's entries are asked for one after another, so the last file is worth keeping.
        if self._excerpts[0] != blob:
            self._excerpts = blob, documents.excerpts(source.path, self.store.objects.read(blob, MAX_DOCUMENT_BYTES))
        return self._excerpts[1].get(source.anchor)

    def _completed(self, headers: Mapping[str, Summary], holding_them: Snapshot) -> dict[str, Summary]:
        stale = stale_reasons(self.store, holding_them, self.code) if self.code_is_known else {}
        stale |= lost_by_their_specs(self.store, holding_them, self.snapshot)
        mentions, summaries = self._mentions, {}
        for record_id, header in headers.items():
            record = self.snapshot.records[record_id]
            # A spec says which services it concerns, and goes on to name all their neighbours.
            named = () if header.kind == "spec" and header.services else mentions.sure_services(record)
            summaries[record_id] = replace(
                header,
                services=tuple(dict.fromkeys([*header.services, *named])),
                entities=tuple(mentions.entities(record)),
                stale=record_id in stale,
                stale_reason=stale.get(record_id),
            )
        self._add_first_seen([summary for summary in summaries.values() if not summary.date and summary.sources])
        return summaries

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self.snapshot.nodes.values())

    def _standing(self, record_id: str) -> dict[str, Any]:
        file, change = self.snapshot.unit(record_id).record, self.changes.get(record_id)
        assert file
        pending = file != self.reviewed.unit(record_id).record or bool(change and change.action != "noted")
        return {"file": file.path, "pending": pending, "change": change.action if change else None}

    def _add_pending(self) -> None:
        """A record that is proposed for removal is still listed, as it is still knowledge."""
        self.snapshot = self.store.snapshot(self.store.tip)
        for proposal in proposals(self.store):
            self.changes |= {change.id: change for change in proposal.changes}
            kept = (change for change in proposal.changes if change.after.record or not change.before.record)
            files = {path: blob for change in kept for path, blob in change.files.items()}
            self.snapshot = self.snapshot.changed(proposal.mark_changes | files)
            self.problems += proposal.problems

    @cached_property
    def _mark(self) -> Mark | None:
        try:
            marks = [self.snapshot.mark(topic) for topic in (layout.DECISIONS, layout.GRAPH)]
        except KbError as error:
            self.problems.append(Problem(layout.MARKS, None, error.message))
            return None
        return marks[1] if is_later(self.store, marks[1], marks[0]) else marks[0]

    @cached_property
    def _code_is_behind(self) -> bool:
        tip = self.store.source_tip
        return tip is None or (self._mark is not None and is_behind(self.store, self._mark, tip))

    @property
    def code_is_known(self) -> bool:
        """A clone that has newer knowledge than code cannot tell what is stale."""
        return not self._code_is_behind or (self._mark is not None and self.code_commit == self._mark.commit)

    def _add_first_seen(self, undated: list[Summary]) -> None:
        store = self.store
        name = "first-seen-shallow-1" if store.repository.shallow else "first-seen-1"
        memo = Memo(store.repository.cache_dir, name, list[datetime.date], writable=not store.dry)
        paths = {summary.sources[0].path for summary in undated} & self.code.keys() if undated else set()
        days = memo.recall(paths)
        if self.code_commit and (unknown := paths - days.keys()):
            found = history.first_seen(store, self.code_commit, unknown)
            memo.keep(fresh := {path: [found[path]] if path in found else [] for path in unknown})
            days |= fresh
        for summary in undated:
            summary.first_seen = next(iter(days.get(summary.sources[0].path, ())), None)


def _notes_on_the_past(store: Store, at: str, commit: str | None) -> list[str]:
    if commit:
        return []
    if store.repository.shallow:
        raise KbError(f"This shallow clone has no knowledge as old as {at}.", "Run `git fetch --unshallow`.")
    return [f"Nothing had been reviewed by {at}."]


def _notes(store: Store) -> list[str]:
    """What a reader should know about the branch that the answer came from."""
    branch, is_ancestor = store.names.branch, store.repository.is_ancestor
    local, remote = store.local(branch), store.remote(branch)
    if store.by_pull_request and local and not (remote and is_ancestor(local, remote)):
        return [f"In pull-request mode only the remote's `{branch}` counts as reviewed, and it lacks commits of yours."]
    if remote and store.tip and not is_ancestor(remote, store.tip):
        return [f"`{branch}` and the remote's copy have diverged, and only yours was read. `kb sync` joins them."]
    return []
