import click

from kb.base.text import counted
from kb.check.doctor import Examination, examine
from kb.cli import options, output
from kb.cli.failures import FINDINGS
from kb.cli.output import styled

_WIDTH = 12


@click.command("doctor")
@click.option("--fix", is_flag=True, help="Repair what can be repaired safely.")
@options.json_option
def command(fix: bool, as_json: bool) -> int:
    """Explain what keeps kb from working here, and repair it.

    Looks at git, the branch, .knowledge/, locks, caches, the hook, your settings and the models, and uses no network.
    A repair never discards an edit. Exits with 1 if anything is left to do.
    """
    examination = examine(options.repository(), fix=fix)
    if as_json:
        output.print_json(_as_json(examination))
    else:
        _print(examination)
    return 0 if examination.healthy else FINDINGS


def _as_json(examination: Examination) -> dict[str, object]:
    checks = examination.checks.items()
    return {
        "healthy": examination.healthy,
        "checks": {name: None if checked.findings else checked.summary for name, checked in checks},
        "findings": [
            {"check": name, "message": one.message, "hint": one.hint, "fixable": one.repair is not None}
            for name, checked in checks
            for one in checked.findings
        ],
        "repaired": [{"check": name, "message": one.message} for name, one in examination.repaired],
    }


def _print(examination: Examination) -> None:
    for name, checked in examination.checks.items():
        label = name.ljust(_WIDTH)
        for finding in (finding for check, finding in examination.repaired if check == name):
            click.echo(f"{styled(label, fg='green')}Repaired: {styled(finding.message)}")
        if not checked.findings:
            click.echo(f"{styled(label, dim=True)}{styled(checked.summary)}")
        for finding in checked.findings:
            click.echo(f"{styled(label, fg='red', bold=True)}{styled(finding.message)}")
            if finding.hint:
                output.say(f"{'':{_WIDTH}}{finding.hint}")
    left = sum(len(checked.findings) for checked in examination.checks.values())
    output.say(f"\n{counted(left, 'problem')} left." if left else "\nAll is well.")
