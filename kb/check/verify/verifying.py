"""Runs every check. It moves no ref."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kb.base.progress import Progress, silently
from kb.check.verify.agreement import findings_in
from kb.check.verify.finding import Finding
from kb.check.verify.subjects import subjects_in
from kb.check.verify.succession import broken_successions
from kb.index.catalog import Catalog
from kb.records.types import Problem

if TYPE_CHECKING:
    from kb.agents.runtime import Runtime


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    # Those that still hold and were dismissed, each with the reason.
    dismissed: list[tuple[Finding, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # How many decisions the code was held to.
    decisions: int = 0


def verify(catalog: Catalog, runtime: "Runtime | None" = None, progress: Progress = silently) -> Report:
    subjects = subjects_in(catalog)
    report = Report(problems=[*catalog.problems], notes=[*catalog.notes])
    report.decisions = sum(subject.binds for subject in subjects.values())
    found = list(broken_successions(catalog, subjects))
    agreement = findings_in(catalog, runtime, progress)
    report.notes += agreement.notes
    for finding in {finding.id: finding for finding in [*found, *agreement.findings]}.values():
        if catalog.snapshot.unit(finding.id).dismissed:
            entry = catalog.snapshot.entries.get(finding.id)
            report.dismissed.append((finding, (entry and entry.dismissed) or ""))
        else:
            report.findings.append(finding)
    return report
