"""Runs every check. It moves no ref."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kb.base.progress import Progress, silently
from kb.check.verify.agreement import findings_in
from kb.check.verify.choices import Choices
from kb.check.verify.finding import Finding
from kb.check.verify.past import Past
from kb.check.verify.stances import stances_of
from kb.check.verify.subjects import Subject, subjects_in
from kb.check.verify.succession import broken_successions
from kb.check.verify.suggestions import Suggestion, suggested_rules
from kb.check.verify.technologies import names_with
from kb.check.verify.usage import Usage
from kb.check.verify.vanished import Vanished
from kb.index.catalog import Catalog
from kb.records.types import Problem

if TYPE_CHECKING:
    from kb.agents.runtime import Runtime


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    # Those that still hold and were dismissed, each with the reason.
    dismissed: list[tuple[Finding, str]] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # How many decisions the code was held to.
    decisions: int = 0


def verify(catalog: Catalog, runtime: "Runtime | None" = None, progress: Progress = silently) -> Report:
    subjects = subjects_in(catalog)
    report = Report(problems=[*catalog.problems], notes=[*catalog.notes])
    report.decisions = sum(subject.binds for subject in subjects.values())
    if not subjects:
        report.notes.append("No decision has been reviewed. `kb scan` proposes them, and --pending checks those too.")
    found = list(broken_successions(catalog, subjects))
    if catalog.code_commit and catalog.code_is_known:
        found += _against_the_code(catalog, catalog.code_commit, subjects, runtime, progress, report)
    elif catalog.code_commit:
        report.notes.append("The code was not checked, since the knowledge here is newer than it. Pull first.")
    else:
        report.notes.append("The code was not checked, since this clone has none.")
    agreement = findings_in(catalog, runtime, progress)
    report.notes += agreement.notes
    for finding in {finding.id: finding for finding in [*found, *agreement.findings]}.values():
        if catalog.snapshot.unit(finding.id).dismissed:
            entry = catalog.snapshot.entries.get(finding.id)
            report.dismissed.append((finding, (entry and entry.dismissed) or ""))
        else:
            report.findings.append(finding)
    return report


def _against_the_code(
    catalog: Catalog,
    commit: str,
    subjects: dict[str, Subject],
    runtime: "Runtime | None",
    progress: Progress,
    report: Report,
) -> list[Finding]:
    usage, past = Usage(catalog, commit, progress), Past(catalog.store, commit)
    names = names_with(past.packages | {(one.ecosystem, one.name) for one in usage.dependencies})
    stances = {key: stances_of(subjects[key], names) for key in progress(list(subjects), "Reading decisions")}
    if runtime:
        # A review imports this module too, and has no use for the runtime.
        from kb.check.verify.asking import add_readings

        report.notes += add_readings(stances, subjects, names, runtime, progress)
    choices, vanished = Choices(catalog, subjects, stances, usage, past), Vanished(catalog, usage, past)
    found = [*choices.findings(), *(one for each in subjects.values() if each.binds for one in vanished.findings(each))]
    report.suggestions += suggested_rules(choices, usage)
    report.problems += (problem for path, problem in usage.code.problems.items() if path in usage.running)
    if catalog.store.repository.shallow:
        report.notes.append("This clone is shallow, so code that was deleted before it begins goes unnoticed.")
    return found
