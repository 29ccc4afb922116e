"""What is pending, stale or broken, and in a file of its own, since that takes longer, what drifts."""

from collections import Counter
from typing import Any

from kb.check.verify.finding import Finding
from kb.check.verify.verifying import verify
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.listing import list_nodes
from kb.store.proposal import proposals
from kb.store.validation import validate_snapshots
from kb.web.edition import Edition
from kb.web.governed import place_in_code
from kb.web.views import Data
from kb.web.views.decisions import brief


def data(edition: Edition) -> Data:
    return {"state": lambda: _state(edition), "findings": lambda: _findings(edition)}


def _state(edition: Edition) -> dict[str, Any]:
    catalog, waiting = edition.catalog, proposals(edition.store)
    changes = [change for proposal in waiting for change in proposal.changes]
    validation = validate_snapshots([catalog.snapshot])
    problems = [*catalog.problems, *validation.problems, *validation.warnings]
    stale = [one for one in (*catalog.summaries.values(), *list_nodes(catalog)) if one.stale]
    state = {
        "notes": catalog.notes,
        "by_pull_request": edition.store.by_pull_request,
        "pending": Counter(change.action for change in changes),
        "stale": [brief(one) | {"reason": one.stale_reason, "has_page": one.id in catalog.summaries} for one in stale],
    }
    # What waits may be a private chat's words, so an export has only its count.
    if edition.local:
        problems += (problem for proposal in waiting for problem in proposal.problems)
        state["changes"] = [
            {"title": one.title, "kind": one.kind, "action": one.action, "source": one.source and one.source.place}
            for one in changes
        ]
    return state | {"broken": list(dict.fromkeys(problems))}


def _findings(edition: Edition) -> dict[str, Any]:
    with edition.aside() as store:
        catalog = Catalog(store, REVIEWED)
        report = verify(catalog)
        unread = [str(problem) for problem in report.problems if problem not in catalog.problems]
        notes = [note for note in report.notes if note not in catalog.notes]
        if not edition.local:
            # A note's first sentence says what was not checked. The rest may name this machine's files or servers.
            notes = ["".join(note.partition(". ")[:2]).strip() for note in notes]
        return {
            "findings": [_finding(catalog, finding) for finding in report.findings],
            "checked": report.decisions,
            "dismissed": len(report.dismissed),
            "notes": [*notes, *unread],
        }


def _finding(catalog: Catalog, finding: Finding) -> dict[str, Any]:
    def record(record_id: str | None) -> dict[str, Any] | None:
        return brief(header) if (header := catalog.headers.get(record_id or "")) else None

    return {
        **{name: getattr(finding, name) for name in ("id", "kind", "message", "hint")},
        "records": list(filter(None, map(record, finding.records))),
        "sides": [
            {"text": side.text, "record": record(side.record)}
            | (place_in_code(catalog, side.path, side.line) if side.path else {})
            for side in finding.sides
        ],
    }
