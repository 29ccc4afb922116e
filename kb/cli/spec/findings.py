"""Prints what `kb spec lint` and `kb spec review` found."""

from collections.abc import Mapping, Sequence
from typing import Any

import click
from msgspec.structs import asdict

from kb.base.text import counted
from kb.cli import output
from kb.cli.output import styled
from kb.spec.checking.finding import Finding


def report(by_file: Mapping[str, Sequence[Finding]], as_json: bool, **more: Any) -> int:
    """Returns the exit status."""
    found = [(file, finding) for file, findings in by_file.items() for finding in findings]
    errors = sum(finding.severity == "error" for _, finding in found)
    if as_json:
        listed = [{"file": file, **asdict(finding)} for file, finding in found]
        output.print_json({"files": list(by_file), "findings": listed, **more})
        return int(errors > 0)
    for file, finding in found:
        severity = styled(f"{finding.severity}:", fg="red" if finding.severity == "error" else "yellow")
        click.echo(f"{styled(f'{file}:{finding.line}:', bold=True)} {severity} {styled(finding.message)}")
        if finding.hint:
            output.say(f"  {finding.hint}")
    tally = f"{counted(errors, 'error')} and {counted(len(found) - errors, 'warning')}" if found else "Nothing found"
    output.say(f"{tally} in {counted(len(by_file), 'spec')}.")
    return int(errors > 0)
