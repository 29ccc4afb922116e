"""What the graph has and no record explains. A gap names the question, and never an answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from kb.index.mentions import Mentions
from kb.pipeline.derived import Derived
from kb.pipeline.enrich.survey import Harvest, Survey, as_sources
from kb.records.fields import REJECTED
from kb.records.graph import Edge, Evidence, Node
from kb.records.page import BODY, write_record
from kb.records.parsing import Record, parse_record
from kb.records.vocabulary import CLAIM_KINDS, UNSTATED_GROUNDINGS
from kb.sources import stack
from kb.sources.names import letters, words
from kb.sources.paths import upwards
from kb.sources.systems.technologies import TECHNOLOGIES

_STAGE = "gap"
# Of each sort. A dismissed gap keeps its place, so that dismissing one does not bring up the next.
_MOST_OPEN = 3
_BUSY_EDGES = 4
_CENTRAL_REFERENCES = 2
_FOR_TESTS = re.compile(r"\b(?:test|mock|fake|stub)")
_NAMED = 6
_CITED = 3

Incoming = dict[str, list[tuple[Node, Edge]]]


class _Gap(NamedTuple):
    sort: str
    subject: str
    weight: int
    title: str
    body: str
    evidence: Sequence[Evidence]
    is_filled_by: Callable[[Record], bool]

    @property
    def key(self) -> str:
        return f"{_STAGE} {self.sort} {self.subject}"


def find_gaps(survey: Survey, coming: Iterable[Derived]) -> Harvest:
    """`coming` is what this run is about to propose."""
    nodes = [node for _, node in sorted(survey.knowledge.nodes.items()) if node.repo is None]
    if not survey.knowledge.nodes and not survey.entries(_STAGE):
        if any(node.kind != "package" for node in survey.nodes):
            survey.notes.append("Gaps are looked for in the graph, which `kb scan` proposes.")
        return Harvest()
    if survey.knowledge.broken:
        survey.notes.append("No gaps were looked for, since a record that cannot be read may fill one.")
        return Harvest()
    drafts = (parse_record(write_record({"id": "draft", "kind": page.kind, **page.fields})) for page in coming)
    reviewed = _claims(survey.reviewed.records.values())
    all_claims = _claims([*survey.knowledge.records.values(), *drafts])
    entries, harvest = survey.entries(_STAGE), Harvest()
    for _, gaps in groupby(_candidates(nodes, survey.files), lambda gap: gap.sort):
        unfilled = [
            gap
            for gap in sorted(gaps, key=lambda gap: (-gap.weight, gap.subject))
            # An approved gap stays until what fills it is approved too.
            if not any(map(gap.is_filled_by, reviewed if _is_approved(survey, gap.key) else all_claims))
        ]
        known = [gap for gap in unfilled if gap.key in entries]
        new = [gap for gap in unfilled if gap.key not in entries][: max(0, _MOST_OPEN - len(known))]
        harvest.wanted += map(_page, known + new)
    harvest.gone = set(entries)
    return harvest


def _is_approved(survey: Survey, key: str) -> bool:
    record = survey.record(key)
    return record is not None and record.header.id in survey.reviewed.records


def _claims(records: Iterable[Record]) -> list[Record]:
    return [
        record
        for record in records
        if record.header.kind in CLAIM_KINDS
        and record.header.kind != "industry"
        and record.header.grounding not in UNSTATED_GROUNDINGS
        and record.header.status not in ("rejected", "withdrawn")
    ]


def _candidates(nodes: list[Node], paths: Iterable[str]) -> Iterator[_Gap]:
    incoming: Incoming = defaultdict(list)
    for node in nodes:
        for edge in node.edges:
            if edge.to != node.name:
                incoming[f"{'entity' if node.kind == 'entity' else 'system'} {edge.to}"].append((node, edge))
    yield from _stores(nodes, incoming)
    yield from _services(nodes, incoming, paths)
    yield from _entities(nodes, incoming)


def _stores(nodes: list[Node], incoming: Incoming) -> Iterator[_Gap]:
    """One for each technology: five databases of one make raise one question."""
    by_technology = defaultdict(list)
    for node in nodes:
        if node.kind in ("datastore", "queue") and incoming[f"system {node.name}"]:
            by_technology[node.technology or node.name].append(node)
    for subject, stores in by_technology.items():
        uses = [use for store in stores for use in incoming[f"system {store.name}"]]
        users, name = {user.name for user, _ in uses}, stack.name_for(subject) if stores[0].technology else subject
        called = (word for one in TECHNOLOGIES if one.name == subject for word in one.called if len(word) > 4)
        own_names = (store.name for store in stores if not store.name.isalpha())
        yield _Gap(
            "store",
            subject,
            len(users),
            f"No decision explains why {name} is used",
            f"It runs as {_listed(store.name for store in stores)}, and is used by {_listed(users)}. "
            "What is it for, and what else was considered?",
            [*stores[0].evidence[:1], *(item for _, edge in uses for item in edge.evidence[:1])],
            partial(_decides_on, _pattern([subject, name, *called, *own_names])),
        )


def _services(nodes: list[Node], incoming: Incoming, paths: Iterable[str]) -> Iterator[_Gap]:
    """Only the team's own work: not a stock image, a registry that all report to, or a stand-in for tests."""
    with_code = {folder for path in filter(stack.language_named, paths) for folder in upwards(path)} - {"."}
    for node in nodes:
        is_own = node.folder in with_code and (node.edges or node.endpoints)
        if node.kind != "service" or not is_own or _FOR_TESTS.search(" ".join(words(node.name))):
            continue
        callers, targets = {one.name for one, _ in incoming[f"system {node.name}"]}, {edge.to for edge in node.edges}
        if len(callers | targets) >= _BUSY_EDGES:
            ties = {"is called by": callers, "depends on": targets}
            facts = [f"{tie} {_listed(names)}" for tie, names in ties.items() if names]
            yield _Gap(
                "service",
                node.name,
                len(callers | targets),
                f"No decision covers the busy service {node.name}",
                f"`{node.name}` {', and '.join(facts)}. What must someone know before changing it?",
                [*node.evidence[:1], *(item for edge in node.edges for item in edge.evidence[:1])],
                partial(_covers, node, Mentions([node])),
            )


def _entities(nodes: list[Node], incoming: Incoming) -> Iterator[_Gap]:
    for node in (node for node in nodes if node.kind == "entity"):
        if len(referrers := {one.short_name for one, _ in incoming[f"entity {node.name}"]}) >= _CENTRAL_REFERENCES:
            yield _Gap(
                "entity",
                node.name,
                len(referrers),
                f"No record describes the table {node.short_name}",
                f"{_listed(referrers)} refer to it. What does one row stand for, and which rules hold for it?",
                node.evidence,
                partial(_describes, node, Mentions([node])),
            )


def _decides_on(names: re.Pattern[str], record: Record) -> bool:
    """An option that a decision turned down is not explained by it."""
    text = f"{record.header.title}\n{record.body.partition(REJECTED)[0]}"
    return record.header.kind == "decision" and bool(names.search(text))


def _covers(service: Node, mentions: Mentions, record: Record) -> bool:
    is_named = service.name in record.header.services or _is_in_title(service, record)
    return record.header.kind == "decision" and (is_named or bool(mentions.services(record)))


def _describes(entity: Node, mentions: Mentions, record: Record) -> bool:
    return _is_in_title(entity, record) or bool(mentions.entities(record))


def _is_in_title(node: Node, record: Record) -> bool:
    """As `order_items` is in "An order item keeps its price"."""
    wanted, title = letters(node.short_name).removesuffix("s"), words(record.header.title)
    runs = ("".join(title[start : start + length]) for start in range(len(title)) for length in (1, 2, 3))
    return any(run.removesuffix("s") == wanted for run in runs)


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, names))})\b")


def _listed(names: Iterable[str]) -> str:
    shown = [f"`{name}`" for name in sorted(names)]
    if len(shown) > _NAMED:
        shown[_NAMED - 1 :] = ["others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _page(gap: _Gap) -> Derived:
    paths = list(dict.fromkeys(item.path for item in gap.evidence if item.repo is None))[:_CITED]
    fields = {"title": gap.title, "scope": "meta", "grounding": "structural", "sources": as_sources(paths)}
    return Derived(gap.key, "gap", fields | {BODY: gap.body})
