import click

from kb.base.text import counted
from kb.cli import options, output
from kb.store.store import Store
from kb.store.validation import Validation, validate

_FINDINGS = 1


@click.command("validate")
@click.argument("revision", metavar="[REV]", required=False)
@options.json_option
def command(revision: str | None, as_json: bool) -> int:
    """Check that every file of the knowledge can be read.

    Covers the branch, the proposals and uncommitted edits in .knowledge/, or only the commit REV. Exits with 1 if a
    file is invalid.
    """
    return report(validate(Store(options.repository(), dry=True), revision), as_json=as_json)


def report(result: Validation, *, as_json: bool) -> int:
    output.warn(result.warnings)
    if as_json:
        output.print_json(vars(result) | {"warnings": list(map(str, result.warnings))})
    else:
        for problem in result.problems:
            output.say(problem)
        verdict = counted(len(result.problems), "problem") if result.problems else "all valid"
        output.say(f"Checked {counted(result.records, 'record')}: {verdict}.")
    return _FINDINGS if result.problems else 0
