"""Dismisses findings for good. Each leaves a ledger entry with no record."""

import re
from collections.abc import Iterable, Sequence
from typing import get_args

from kb.base.redaction import redact_tokens
from kb.check.verify.finding import Finding, FindingKind
from kb.index.catalog import Catalog
from kb.index.scope import PENDING, REVIEWED
from kb.records.ids import NotFound
from kb.records.layout import Placer
from kb.records.parsing import write_yaml
from kb.records.types import LedgerEntry, Origin
from kb.store.authoring import Written
from kb.store.commits import Message
from kb.store.desk import desk_for, everywhere
from kb.store.store import Store

TOPIC = "verify"
_FINDING_ID = re.compile(f"(?:{'|'.join(get_args(FindingKind))})-[0-9a-f]{{6}}")


def findings_named(store: Store, names: Sequence[str]) -> dict[str, Finding]:
    """Of the names that look like a finding's, and are not in the ledger or a record's."""
    wanted = {name for name in names if _FINDING_ID.fullmatch(name)}
    wanted -= {name for snapshot in everywhere(store) for name in snapshot.units} if wanted else set()
    if not wanted:
        return {}
    from kb.agents.runtime import open_runtime
    from kb.check.verify.verifying import verify

    # A dry run sends nothing, and finds a model's findings again in the cache of its replies.
    runtime = open_runtime(store.repository, command="dismiss", dry_run=True)
    found: dict[str, Finding] = {}
    for scope in (REVIEWED, PENDING):
        found |= {one.id: one for one in verify(Catalog(store, scope), runtime).findings if one.id in wanted}
        if found.keys() == wanted:
            return found
    raise NotFound(f"No finding is called {min(wanted - found.keys())!r}.", "`kb verify` lists those that are open.")


def dismiss_findings(store: Store, findings: Iterable[Finding], reason: str) -> list[Written]:
    written, reason = [], redact_tokens(reason)
    for finding in findings:
        desk, title = desk_for(store), redact_tokens(finding.message)
        entry = LedgerEntry(
            id=finding.id,
            kind="finding",
            title=title,
            producer=TOPIC,
            source=Origin(path=".", anchor=" ".join([finding.check, *finding.records])),
            fields={},
            dismissed=reason,
        )
        if desk.snapshot.unit(finding.id).absent:
            file = store.shelf.file(Placer(desk.snapshot.files).entry_path(finding.id), write_yaml(entry))
            message = Message("dismiss", f"Dismiss the finding {finding.id}", f"{reason}\n\n{title}", [finding.id])
            desk.commit({file.path: file.blob}, message)
        written.append(Written(finding.id, None, desk.branch, desk.pending))
    return written
