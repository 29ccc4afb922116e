"""How `kb verify` prints."""

import click

from kb.base.text import counted
from kb.check.verify.finding import Finding
from kb.check.verify.verifying import Report
from kb.cli import output
from kb.cli.output import styled


def print_report(report: Report, *, with_dismissed: bool) -> None:
    for finding in report.findings:
        _print_finding(finding, f"To settle: {finding.hint}" if finding.hint else "")
    for finding, reason in report.dismissed if with_dismissed else ():
        _print_finding(finding, f"Dismissed: {reason}")
    if report.suggestions:
        output.say("These rules would let the hook stop what was rejected:")
        for suggestion in report.suggestions:
            output.say(f"  {suggestion.command}")
        output.say()
    found = counted(len(report.findings), "finding") if report.findings else "No findings"
    output.say(f"{found} in {counted(report.decisions, 'current decision')}.")
    if report.findings:
        output.say("`kb dismiss ID --reason TEXT` dismisses a finding for good.")
    if report.dismissed and not with_dismissed:
        output.say(f"`kb verify --dismissed` shows {counted(len(report.dismissed), 'dismissed finding')}.")


def _print_finding(finding: Finding, ending: str) -> None:
    remark = styled("  (a model's reading)", dim=True) if finding.grounding == "model" else ""
    click.echo(f"{styled(finding.id, fg='yellow')}  {styled(finding.message, bold=True)}{remark}")
    for side in finding.sides:
        place = f"{side.path}:{side.line}" if side.path and side.line else side.path or side.record
        click.echo(f"  {'  '.join(filter(None, [place and styled(place, dim=True), styled(side.text)]))}")
    output.say(f"  {ending}\n" if ending else "")
