"""Explains what keeps kb from working in a repository, and repairs whatever needs no judgement."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.base.locks import taking_turns
from kb.base.repository import Repository
from kb.check.doctor import knowledge, leftovers, surroundings
from kb.check.doctor.finding import Checked, Finding
from kb.store.turns import lock_of

# In the order of repair: nothing can be checked out while a lock is in the way.
_CHECKS: dict[str, Callable[[Repository], Checked]] = {
    "git": surroundings.git,
    "repository": surroundings.repository_kind,
    "disk": surroundings.disk,
    "locks": leftovers.locks,
    "leftovers": leftovers.unfinished_work,
    "branch": knowledge.branch,
    "checkout": knowledge.checkout,
    "records": knowledge.records,
    "caches": leftovers.caches,
    "hook": surroundings.hook,
    "settings": surroundings.settings,
    "model": surroundings.model,
}


@dataclass
class Examination:
    checks: dict[str, Checked] = field(default_factory=dict)
    # Each with the name of its check.
    repaired: list[tuple[str, Finding]] = field(default_factory=list)

    @property
    def healthy(self) -> bool:
        return not any(checked.findings for checked in self.checks.values())


def examine(repository: Repository, *, fix: bool) -> Examination:
    examination = Examination()
    for name, check in _CHECKS.items():
        checked = _run(check, repository)
        if fix and any(finding.repair for finding in checked.findings):
            # A writer that is at work must not have its files taken for leftovers.
            with taking_turns(lock_of(repository)):
                checked, repaired = _repair(check, repository)
            examination.repaired += ((name, finding) for finding in repaired)
        examination.checks[name] = checked
    return examination


def _run(check: Callable[[Repository], Checked], repository: Repository) -> Checked:
    try:
        return check(repository)
    except KbError as error:
        return Checked("", [Finding(error.message, " ".join(error.hints))])
    except OSError as error:
        return Checked("", [Finding(str(error), "Check that you may read and write there.")])


def _repair(check: Callable[[Repository], Checked], repository: Repository) -> tuple[Checked, list[Finding]]:
    """A finding counts as repaired only if a second look no longer makes it."""
    found, failures = _run(check, repository).findings, {}
    for finding in found:
        try:
            if finding.repair:
                finding.repair()
        except (KbError, OSError) as error:
            failures[finding.message] = f"kb could not repair it: {error}"
    checked = _run(check, repository)
    left = {finding.message for finding in checked.findings}
    checked.findings = [
        Finding(one.message, failures[one.message]) if one.message in failures else one for one in checked.findings
    ]
    return checked, [finding for finding in found if finding.repair and finding.message not in left]
