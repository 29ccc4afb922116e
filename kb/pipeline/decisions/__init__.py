"""The pass that turns decision documents into records."""

from kb.pipeline.decisions.extraction import extract
from kb.pipeline.decisions.reconcile import Reconciliation
from kb.pipeline.passes import Pass, Result, Task
from kb.records import layout
from kb.sources.documents import EXTRACTOR_VERSION


def _run(task: Task) -> Result:
    found = extract(task.proposal.store, task.files, task.progress)
    reconciled = Reconciliation(task.proposal, found, task.restore, task.progress)
    return Result(
        reconciled.changes,
        {"decision": len(found.decisions), "document": found.documents},
        found.skipped + reconciled.dismissed,
        found.warnings + reconciled.warnings,
        found.unreadable,
    )


DECISIONS = Pass(layout.DECISIONS, EXTRACTOR_VERSION, _run)
