"""Judges a change: which matches are new, which of those are excused, and what could not be checked."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from kb.base.text import first_few
from kb.check.change import Change
from kb.check.kinds import try_rules
from kb.check.rules import Rule, Rulebook
from kb.check.trial import Match, Trial
from kb.sources.code.grammars import language_of

_FAILURES_SHOWN = 3
_QUOTE_LETTERS = 160


class Finding(NamedTuple):
    rule: Rule
    path: str
    line: int
    # Redacted, since what a pattern forbids may be a secret.
    text: str
    # The rule's target, or the very edge that matches it.
    target: str
    # A waiver's reason. Empty if it gives none, and None if there is no waiver.
    waiver: str | None

    @property
    def subject(self) -> str:
        return f"the {self.rule.kind} {self.target}"


class Unchecked(NamedTuple):
    # None where it is not even known which rules there are.
    rule: Rule | None
    reason: str

    def __str__(self) -> str:
        rule = f"{self.rule} ({self.rule.decision.label}): " if self.rule else ""
        return f"not checked: {rule}{self.reason}"


class Verdict:
    def __init__(self, change: Change, book: Rulebook) -> None:
        self.change = change
        self.trials = try_rules(book, change)
        self.unchecked = [Unchecked(None, problem) for problem in book.problems]
        self.unchecked += [
            Unchecked(one.rule, first_few(one.failures, _FAILURES_SHOWN, "; ")) for one in self.trials if one.failures
        ]
        found = [finding for trial in self.trials if trial.found for finding in _new_findings(trial)]
        found.sort(key=lambda finding: (finding.path, finding.line))
        self.waived = [finding for finding in found if finding.waiver]
        found = [finding for finding in found if not finding.waiver]
        # The rules that the change itself does away with, each with how.
        self.lifted: dict[Rule, str] = {}
        doubted = book.rules if change.mode == "diff" else list(dict.fromkeys(finding.rule for finding in found))
        if doubted and (base := _base_for_documents(change, book)):
            from kb.check.lifting import lifted_rules

            self.lifted = lifted_rules(doubted, change, base)
        self.violations = [finding for finding in found if finding.rule not in self.lifted]
        self.excused = [finding for finding in found if finding.rule in self.lifted]


def by_cause(findings: list[Finding]) -> list[list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.target].append(finding)
    return list(groups.values())


def _base_for_documents(change: Change, book: Rulebook) -> str | None:
    """What to compare the decisions' documents with. None where none can have changed, since reading them is slow.

    Locally, all that the last scan has not seen counts, so a document may have changed a commit earlier.
    """
    repository = change.repository
    if change.mode == "diff":
        return change.parents[0]
    if change.mode == "all" or not (head := repository.commit_of("HEAD")):
        return None
    scanned = book.scanned and repository.commit_of(book.scanned)
    base = (scanned and repository.git.ask("merge-base", head, scanned)) or head
    committed = repository.git.run("diff-tree", "-r", "-z", "--name-only", base, head).split("\0")[:-1]
    return None if all(map(language_of, (*committed, *change.after, *change.removed))) else base


def _new_findings(trial: Trial) -> list[Finding]:
    from kb.base.redaction import redact
    from kb.check.waivers import waiver_for

    def reason(match: Match) -> str | None:
        waiver = waiver_for(trial.rule, match)
        return waiver.reason if waiver else None

    found, known = trial.found, trial.known
    # A line that is as it was is surely the old violation. Then an edited one may be, unless it lost its waiver.
    found, known = _unpaired(found, known, lambda match: (match.key, match.text, bool(reason(match))))
    found, known = _unpaired(found, known, lambda match: (match.key, bool(reason(match))))
    rule = trial.rule
    return [
        Finding(
            rule,
            match.path,
            match.line,
            redact(match.text)[:_QUOTE_LETTERS],
            " -> ".join(match.key) if rule.kind == "edge" else rule.target,
            reason(match),
        )
        for match in found
    ]


def _unpaired(
    found: list[Match], known: list[Match], identity: Callable[[Match], Hashable]
) -> tuple[list[Match], list[Match]]:
    def beyond(matches: list[Match], others: list[Match]) -> list[Match]:
        spare, left = Counter(map(identity, others)), []
        for match in matches:
            spare[key := identity(match)] -= 1
            if spare[key] < 0:
                left.append(match)
        return left

    return beyond(found, known), beyond(known, found)
