"""How a check's findings look in a terminal."""

from collections.abc import Sequence

import click

from kb.base.text import counted
from kb.check.verdict import Finding, Verdict, by_cause
from kb.cli import output
from kb.cli.output import styled

_PLACES_SHOWN = 20


def print_verdict(verdict: Verdict) -> None:
    for findings in by_cause(verdict.violations):
        _print_violations(findings)
    for finding in verdict.waived if verdict.change.mode != "all" else ():
        output.note(f"{finding.path}:{finding.line}: waives {finding.rule.decision.label}: {finding.waiver}")
    if verdict.change.mode == "all":
        _print_coverage(verdict)
    if verdict.violations:
        output.say(f"{_count(verdict)}. Mend the code, or supersede the decision. To waive one line, end it with")
        output.say(f"a comment: kb-allow {verdict.violations[0].rule.decision.label}: the reason")
    elif verdict.trials:
        checked = sum(not trial.failures for trial in verdict.trials)
        output.say(f"{_count(verdict)}, with {checked:,} of {counted(len(verdict.trials), 'rule')} checked.")
    elif not verdict.unchecked:
        output.say("No decision has a rule in force. `kb rule add` attaches one.")


def warn_about(verdict: Verdict) -> None:
    for rule, how in verdict.lifted.items():
        places = [f"{one.path}:{one.line}" for one in verdict.excused if one.rule == rule]
        where = f" at {', '.join(places[:_PLACES_SHOWN])}" if places else ""
        output.warn([f"{rule.decision.label} forbids {rule}{where}, but this change {how}"])
    output.warn(verdict.unchecked)


def print_places(findings: Sequence[Finding]) -> None:
    for finding in findings[:_PLACES_SHOWN]:
        click.echo(f"{styled(f'{finding.path}:{finding.line}', bold=True)}: {styled(finding.text)}")
        if finding.waiver == "":
            click.echo(styled("  The waiver here gives no reason, so it does not count.", fg="yellow"))
    if len(findings) > _PLACES_SHOWN:
        output.say(f"and {len(findings) - _PLACES_SHOWN:,} more, which --json shows")


def _print_violations(findings: list[Finding]) -> None:
    rule, decision = findings[0].rule, findings[0].rule.decision
    print_places(findings)
    name = f"{decision.number} “{decision.title}”" if decision.number else f"“{decision.title}”"
    click.echo(f"  {styled(f'{name} forbids {findings[0].subject}.', fg='red')}")
    see = ", or ".join(filter(None, [f"kb show {decision.id}", decision.source]))
    for label, text in (("Why: ", decision.reason), ("Hint:", rule.hint), ("See: ", see)):
        if text:
            click.echo(f"  {styled(label, dim=True)} {styled(text)}")
    output.say()


def _print_coverage(verdict: Verdict) -> None:
    for trial in verdict.trials:
        state = "not checked" if trial.failures else "checked"
        output.say(f"{state:<11} {counted(trial.examined, 'file'):>12}  {trial.rule} ({trial.rule.decision.label})")


def _count(verdict: Verdict) -> str:
    noun = "violation" if verdict.change.mode == "all" else "new violation"
    waived = f" ({len(verdict.waived):,} waived)" if verdict.waived else ""
    return (counted(len(verdict.violations), noun) if verdict.violations else f"No {noun}s") + waived
