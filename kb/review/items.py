"""One item of a description's lists: a record, what happens to it, and where that comes from."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.base.markdown import code, plain
from kb.base.text import clipped, counted, decode_text
from kb.records.evidence import lines_like
from kb.records.graph import Evidence, Node
from kb.records.items import is_item
from kb.records.page import BODY
from kb.review.links import file_url, linked
from kb.review.offer import Offer
from kb.store.changes import Change
from kb.store.snapshot import Snapshot

_TITLE_LETTERS = 160
_EXCERPT_LETTERS = 280
_QUOTE_LETTERS = 400
_NAMES_SHOWN = 8


class Item(NamedTuple):
    """Both are Markdown. The details go first when room is short."""

    line: str
    details: Sequence[str] = ()


class Items:
    def __init__(self, offer: Offer) -> None:
        self._offer = offer
        self._store = offer.store
        self._lines: dict[tuple[str, str], list[str]] = {}
        self._revisions = {side: self._revision_of(side) for side in (offer.before, offer.after)}

    def of(self, change: Change) -> Item:
        side = change.proposed if change.after.record else change.reviewed
        if node := side.nodes.get(change.id):
            return self._of_node(change, node, side)
        return self._of_decision(change, side)

    def name(self, record_id: str) -> str:
        """The record's title, leading to its file."""
        offer = self._offer
        proposed, reviewed = offer.after.unit(record_id), offer.before.unit(record_id)
        side = offer.after if proposed.record or reviewed.absent else offer.before
        title = plain(clipped(side.title(record_id), _TITLE_LETTERS))
        file = side.unit(record_id).record
        return self.link(title, offer.branch if side is offer.after else offer.base, file.path) if file else title

    def source(self, change: Change) -> str:
        if change.source is None:
            return "written by a person"
        if not change.source.place:
            return "worked out by kb"
        if not change.source.is_file:
            return f"from {'a ' * change.source.is_chat}{plain(change.source.place)}"
        side = change.reviewed if change.after.absent else change.proposed
        return f"from {self.link(code(change.source.place), self._revisions[side], change.source.path)}"

    def link(self, label: str, revision: str | None, path: str, line: int | None = None) -> str:
        return linked(label, revision and file_url(self._store.repository, revision, path, line))

    def _of_decision(self, change: Change, side: Snapshot) -> Item:
        old, new = change.reviewed.records.get(change.id), change.proposed.records.get(change.id)
        facts, details = [self.name(change.id)], []
        if new and change.after.record:
            was = f"{old.header.status} → " if old and old.header.status != new.header.status else ""
            facts += [
                f"{was}{new.header.status}" if new.header.kind == "decision" else new.header.kind,
                str(new.header.date or ""),
            ]
            fields = side.shelf.page(change.after.record).fields
            if fields.get("rules") and (not old or "rules" in change.fields):
                facts.append("**has rules that block commits**")
            if not old or "body" in change.fields:
                details.append(plain(clipped(str(fields.get(BODY) or ""), _EXCERPT_LETTERS)))
        for source in change.quotes_to_show:
            said = [plain(clipped(words, _QUOTE_LETTERS)) for words in (source.quote, source.agreed) if words]
            details.append(f"Said: “{'”, and accepted with “'.join(said)}”")
        facts += [self.source(change), plain(clipped(change.detail.strip(" ()"), _EXCERPT_LETTERS))]
        entry = change.proposed.entries.get(change.id)
        if entry and entry.dismissed and change.after.dismissed:
            details.append(f"Because: {plain(clipped(entry.dismissed, _EXCERPT_LETTERS))}")
        return Item(" · ".join(filter(None, facts)), [detail for detail in details if detail])

    def _of_node(self, change: Change, node: Node, side: Snapshot) -> Item:
        old, new = change.reviewed.nodes.get(change.id), change.proposed.nodes.get(change.id)
        found_in = self._evidence(node.evidence, side)
        facts = [self.name(change.id), plain(node.technology or ""), found_in and f"from {found_in}"]
        facts.append(plain(", ".join(name for name in change.fields if not is_item(name))))
        details = [*self._edges("+", new, old, change.proposed), *self._edges("−", old, new, change.reviewed)]
        for sign, one, other in (("+", new, old), ("−", old, new)):
            for noun, names in _listed(one).items():
                if extra := sorted(names - _listed(other).get(noun, set())):
                    more = ", …" * (len(extra) > _NAMES_SHOWN)
                    shown = ", ".join(code(clipped(name, _TITLE_LETTERS)) for name in extra[:_NAMES_SHOWN])
                    details.append(f"{plain(sign)} {counted(len(extra), noun)}: {shown}{more}")
        if old and new and (items := [name for name in change.fields if is_item(name)]) and not details:
            details.append(plain(clipped(f"Other details of {', '.join(items)}", _EXCERPT_LETTERS)))
        return Item(" · ".join(filter(None, facts)), details)

    def _edges(self, sign: str, node: Node | None, other: Node | None, side: Snapshot) -> list[str]:
        """Those that `node` has and `other` lacks."""
        known = {(edge.kind, edge.to) for edge in other.edges} if other else set()
        lines = []
        for edge in node.edges if node else ():
            if (edge.kind, edge.to) not in known:
                found_in = self._evidence(edge.evidence, side)
                lines.append(f"{plain(sign)} {plain(edge.kind)} {code(edge.to)}{found_in and f' · {found_in}'}")
        return lines

    def _evidence(self, evidence: Sequence[Evidence], side: Snapshot) -> str:
        if not evidence:
            return ""
        first, revision = evidence[0], self._revisions[side]
        if first.repo:
            return code(f"{first.repo}:{first.path}")
        lines = self._lines_of(revision, first.path) if revision else []
        # One text may be on several lines, and a link to the wrong one would mislead.
        found = lines_like(first.text, lines)
        exact = [number for number in found if lines[number - 1].strip() == first.text] or found
        line = exact[0] if len(exact) == 1 else None
        return self.link(code(f"{first.path}:{line}" if line else first.path), revision, first.path, line)

    def _lines_of(self, revision: str, path: str) -> list[str]:
        """No lines where this clone cannot read the file, which only costs the link its line."""
        if (revision, path) not in self._lines:
            commit, objects = self._store.repository.commit_of(revision), self._store.objects
            try:
                blob = commit and objects.blob_at(commit, path)
                text = decode_text(objects.read(blob, MAX_CODE_BYTES)) if blob else ""
            except Unreadable:
                text = ""
            self._lines[revision, path] = text.split("\n")
        return self._lines[revision, path]

    def _revision_of(self, side: Snapshot) -> str | None:
        mark = side.mark(self._offer.topic)
        return mark.commit if mark else self._store.source_branch


def _listed(node: Node | None) -> dict[str, set[str]]:
    if node is None:
        return {}
    routes = {endpoint.route for endpoint in node.endpoints}
    leads = {f"{lead.kind} {lead.name}" for lead in node.leads}
    return {"endpoint": routes, "dependency": set(node.dependencies), "column": set(node.columns), "lead": leads}
