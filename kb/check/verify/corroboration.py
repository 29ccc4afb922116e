"""Links what people stated to the parts of the graph that bear it out.

A record's ledger entry keeps the links that kb last proposed. Where the record has others, a person chose them.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from kb.check.verify.dismissal import TOPIC
from kb.check.verify.stances import stances_of
from kb.check.verify.subjects import Subject, subjects_in
from kb.check.verify.technologies import Name, Technology, names_with
from kb.check.verify.usage import technology_of
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.pipeline.passes import changes_for
from kb.records import layout
from kb.records.fields import ORDER
from kb.records.graph import Node
from kb.records.parsing import write_yaml
from kb.records.types import LedgerEntry
from kb.store.changes import Change
from kb.store.dismissal import entry_for
from kb.store.judgement import shows_judgement
from kb.store.marks import mark_of, reason_to_hold
from kb.store.proposal import Proposal, proposals
from kb.store.snapshot import Snapshot, Unit
from kb.store.store import Store

# Raise this whenever a record may be linked differently.
VERSION = 1
_MOST_LINKS = 12

Links = tuple[str, ...]
# Each record's links, by the tips of the knowledge and of the code that they were found at.
Found = dict[tuple[str | None, str | None], dict[str, Links]]


class Corroboration(NamedTuple):
    proposal: Proposal
    # What this run added to the proposal, or took out of it.
    changed: bool = False
    # Why nothing was proposed.
    held: str | None = None

    @property
    def changes(self) -> list[Change]:
        return self.proposal.changes


def corroborate(store: Store, found: Found | None = None) -> Corroboration:
    """Amends the proposal in memory, for the caller to save. Runs that share `found` read the records only once."""
    proposal, others = Proposal(store, TOPIC), [one for one in proposals(store) if one.topic != TOPIC]
    proposal.require_agreement()
    mark = mark_of(store, store.require_source_tip(), VERSION)
    last = [one.proposed.mark(one.topic) for one in (proposal, *others)]
    last += [proposal.reviewed.mark(topic) for topic in (layout.DECISIONS, layout.GRAPH)]
    if held := reason_to_hold(store, last[0], last, mark):
        return Corroboration(proposal, held=held.partition(", or pass")[0])
    reviewed, waiting = proposal.reviewed, {change.id for other in others for change in other.changes}
    found = {} if found is None else found
    if (tips := (store.tip, store.source_tip)) not in found:
        found[tips] = dict(_links(Catalog(store, REVIEWED, reviewed)))
    units = {}
    for record_id, links in found[tips].items():
        before, now = reviewed.unit(record_id), proposal.proposed.unit(record_id)
        is_judged = now != before and (
            shows_judgement(store.shelf, before, now) and not _is_as_kb_left(proposal.proposed, record_id, before)
        )
        if is_judged or not _is_kbs(proposal.proposed, record_id) or not _is_kbs(reviewed, record_id):
            continue
        # A node that cannot be read may still be there.
        if not reviewed.broken.keys() & {record_id, *reviewed.records[record_id].header.same_as}:
            units[record_id] = before if record_id in waiting else _linked(reviewed, record_id, links)
    if changes := changes_for(proposal, units):
        proposal.amend(changes | {layout.mark_path(TOPIC): store.objects.write(write_yaml(mark))})
    return Corroboration(proposal, bool(changes))


def _is_as_kb_left(proposed: Snapshot, record_id: str, before: Unit) -> bool:
    """A record that a person wrote has no hashes to tell by, so kb's own change to it is made again and compared."""
    record, now = proposed.records.get(record_id), proposed.unit(record_id)
    # Only placing a new entry takes the other files, and reading them all for each record would be quadratic.
    base = (Snapshot(proposed.shelf, {}) if before.entry else proposed).changed(now.changes_to(before))
    return record is not None and _linked(base, record_id, record.header.same_as) == now


def _is_kbs(snapshot: Snapshot, record_id: str) -> bool:
    record, entry = snapshot.records.get(record_id), snapshot.entries.get(record_id)
    links = entry.same_as if entry else ()
    return record is not None and (record.header.same_as, record.header.grounding) == (links, _grounding(links))


def _grounding(links: Links) -> str:
    return "corroborated" if links else "stated"


def _linked(snapshot: Snapshot, record_id: str, links: Links) -> Unit:
    unit, shelf = snapshot.unit(record_id), snapshot.shelf
    if unit.record is None or snapshot.records[record_id].header.same_as == links:
        return unit
    page = shelf.page(unit.record).with_value("grounding", _grounding(links), ORDER)
    page = page.with_value("same_as", list(links) or None, ORDER)
    entry = unit.entry or entry_for(snapshot, record_id)
    noted = shelf.page(entry).with_value("same_as", list(links) or None, LedgerEntry.__struct_fields__)
    return Unit(shelf.file(unit.record.path, page.render()), shelf.file(entry.path, noted.render()))


def _links(catalog: Catalog) -> Iterator[tuple[str, Links]]:
    nodes, subjects = list(catalog.snapshot.nodes.values()), subjects_in(catalog)
    names = names_with(package for node in nodes for package in _packages(node))
    showing = cache(partial(_showing, nodes=nodes))
    for record_id, header in catalog.summaries.items():
        if header.is_the_teams:
            subject = subjects.get(record_id) or Subject(header, catalog.snapshot.records[record_id].body)
            found = _confirming(subject, nodes, names, showing) if subject.binds else []
            yield record_id, tuple(sorted(list(dict.fromkeys(node.id for node in found))[:_MOST_LINKS]))


def _confirming(
    subject: Subject, nodes: list[Node], names: Mapping[str, Name], showing: Callable[[Technology], list[Node]]
) -> list[Node]:
    header = subject.header
    stances = [stance for stance in stances_of(subject, names) if stance.is_for]
    chosen = [stance.technology for stance in stances if stance.verdict == "chosen"]
    found = [node for one in chosen or [stance.technology for stance in stances] for node in showing(one)]
    if not found and any(technology.family and technology.packages for technology in chosen):
        # That its service exists does not bear out a choice that the graph knows nothing of.
        return []
    named = {"service": header.services, "entity": header.entities}
    return [*found, *(node for node in nodes if node.name in named.get(node.kind, ()))]


def _showing(technology: Technology, nodes: list[Node]) -> list[Node]:
    """The stores that are it, or else the services and packages that depend on it."""
    stores = [node for node in nodes if technology_of(node) == technology]
    return stores or [node for node in nodes if any(technology.is_package(*one) for one in _packages(node))]


def _packages(node: Node) -> Iterator[tuple[str, str]]:
    for written in (*node.dependencies, *node.tools):
        ecosystem, _, name = written.partition(":")
        yield ecosystem, name
