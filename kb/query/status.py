"""The state of the knowledge at a glance."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from kb.index.catalog import Catalog
from kb.index.code.upkeep import code_freshness
from kb.index.embedders import chosen_embedder
from kb.index.scope import Scope
from kb.index.upkeep import Freshness, freshness
from kb.query.listing import list_dismissed, list_nodes
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.store import worktree
from kb.store.proposal import proposals
from kb.store.store import Store

COUNTED_BY = ("kind", "status", "scope", "grounding")


@dataclass(kw_only=True)
class Status:
    branch: str
    commit: str | None
    at: str | None
    review: str
    source_branch: str | None
    records: int
    counts: dict[str, dict[str, int]]
    # Each kind's records, by scope and by grounding.
    by_kind: dict[str, dict[str, dict[str, int]]]
    pending: int
    dismissed: int
    stale: list[str]
    uncommitted: list[str]
    problems: list[Problem]
    notes: list[str]
    embedding_model: str
    caches: dict[str, Freshness]


def status(store: Store, at: str | None = None) -> Status:
    """git keeps no past of what was pending, uncommitted or cached, so `at` leaves those out."""
    catalog, embedder = Catalog(store, Scope(at=at)), chosen_embedder()
    pending = [] if at else proposals(store)
    settings = store.settings_at(catalog.commit) if at and catalog.commit else store.settings
    summaries = [*catalog.summaries.values(), *list_nodes(catalog)]
    with_status = [one for one in catalog.summaries.values() if one.standing == one.status]
    checkout = None if at else worktree.find(store.repository)
    problems = [*catalog.problems, *(problem for proposal in pending for problem in proposal.problems)]
    return Status(
        branch=store.names.branch,
        commit=catalog.commit,
        at=at,
        review=settings.review,
        source_branch=settings.source_branch or store.default_branch,
        records=len(summaries),
        counts={name: _count(name, with_status if name == "status" else summaries) for name in COUNTED_BY},
        by_kind=_by_kind(summaries),
        pending=sum(len(proposal.changes) for proposal in pending),
        dismissed=len(list_dismissed(catalog)),
        stale=[summary.id for summary in summaries if summary.stale],
        uncommitted=checkout.uncommitted() if checkout else [],
        problems=list(dict.fromkeys(problems)),
        notes=catalog.notes,
        embedding_model=embedder.name,
        caches={} if at else freshness(catalog, embedder) | code_freshness(store.repository, embedder),
    )


def _by_kind(summaries: list[Summary]) -> dict[str, dict[str, dict[str, int]]]:
    return {
        kind: {name: _count(name, (one for one in summaries if one.kind == kind)) for name in ("scope", "grounding")}
        for kind in _count("kind", summaries)
    }


def _count(name: str, summaries: Iterable[Summary]) -> dict[str, int]:
    return dict(Counter(getattr(summary, name) for summary in summaries).most_common())
