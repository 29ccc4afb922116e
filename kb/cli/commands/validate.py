import click

from kb.cli import options
from kb.cli.failures import FINDINGS
from kb.cli.validation import print_validation
from kb.store.store import Store
from kb.store.validation import validate


@click.command("validate")
@click.argument("revision", metavar="[REV]", required=False)
@options.json_option
def command(revision: str | None, as_json: bool) -> int:
    """Check that every file of the knowledge can be read.

    Covers the branch, the proposals and uncommitted edits in .knowledge/, or only the commit REV. Exits with 1 if a
    file is invalid.
    """
    result = validate(Store(options.repository(), dry=True), revision)
    print_validation(result, as_json=as_json)
    return FINDINGS if result.problems else 0
