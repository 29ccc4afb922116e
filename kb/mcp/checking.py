"""Checks what an agent plans, or has written, against the rules."""

import os
from collections.abc import Sequence
from pathlib import Path

from kb.base.errors import KbError
from kb.base.text import counted
from kb.check.change import Change
from kb.check.rulebook import rules_in_force
from kb.check.verdict import Finding, Verdict, by_cause
from kb.mcp.tools import PlannedFile
from kb.query.briefing.asking import Asking
from kb.query.briefing.items import Item, Sheet
from kb.query.briefing.records import labelled, record_item


def checked(asking: Asking, files: Sequence[PlannedFile]) -> Sheet:
    catalog = asking.catalog
    contents = {_inside(asking, file.path): file.content.encode(errors="replace") for file in files}
    verdict = Verdict(Change.planned(asking.repository, contents or None), rules_in_force(asking.repository))

    def item(section: str, record_id: str, *lines: str) -> Item:
        if record_id not in catalog.headers:
            raise KbError("The knowledge changed during the check.", "Call this again.")
        return record_item(section, catalog.summaries_of([record_id])[record_id], *lines)

    items = [
        item(section, findings[0].rule.decision.id, *_described(findings))
        for section, found in (
            ("violations", verdict.violations),
            ("waived", verdict.waived),
            ("lifted", verdict.excused),
        )
        for findings in by_cause(found)
    ]
    items += [item("not checked", rule.decision.id, f"{rule}: {why}") for rule, why in verdict.unchecked if rule]
    items += [_unknown_rules(why) for rule, why in verdict.unchecked if not rule]
    rules = sum(not trial.failures for trial in verdict.trials)
    summary = (
        f"{counted(len(verdict.violations), 'new violation')} in {counted(len(verdict.change.after), 'file')}, "
        f"with {rules} of {counted(len(verdict.trials), 'rule')} checked."
    )
    return asking.sheet(items, [summary], reads_code=True)


def _unknown_rules(why: str) -> Item:
    """An item and no note, because a note may be cut."""
    return Item(
        section="not checked",
        date=None,
        source=None,
        stale=False,
        text=why,
        id="a broken record",
        status="unknown",
        grounding="stated",
    )


def _inside(asking: Asking, name: str) -> str:
    top = asking.repository.top or asking.folder
    path = Path(os.path.normpath(top / name))
    if path == top or not path.is_relative_to(top):
        raise KbError(f"{name} is not a file of this repository.", "Give its path from the top of the repository.")
    return path.relative_to(top).as_posix()


def _described(findings: list[Finding]) -> list[str]:
    rule = findings[0].rule
    return [
        f"Forbids {findings[0].subject}.",
        labelled("Why", rule.decision.reason),
        labelled("Hint", rule.hint),
        *(f"{one.path}:{one.line}: {one.text}" for one in findings),
    ]
