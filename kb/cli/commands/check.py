import click

from kb.check.change import Change
from kb.cli import options
from kb.cli.checking import Request, check


@click.command("check")
@click.option("--staged", is_flag=True, help="Judge what is being committed. This is the default.")
@click.option("--diff", "base", metavar="BASE", help="Judge what HEAD has done since it left BASE.")
@click.option("--all", "everything", is_flag=True, help="Judge the whole working tree, old violations too.")
@click.option("--strict", is_flag=True, help="Exit with 2 if a rule could not be checked.")
@click.option("--format", "form", type=options.choice(("text", "json", "markdown", "sarif")), default="text")
@click.option("--comment", is_flag=True, help="Keep the result as one comment on the pull request. Needs --diff.")
@click.option("--pull-request", type=click.IntRange(1), metavar="N", help="Its number, if CI does not give it.")
@options.json_option
def command(
    staged: bool,
    base: str | None,
    everything: bool,
    strict: bool,
    form: str,
    comment: bool,
    pull_request: int | None,
    as_json: bool,
) -> int:
    """Hold a change to the rules of the decisions.

    Exits with 1 if it brings a new violation. In .knowledge/ it checks that the records can be read.
    """
    if staged + (base is not None) + everything > 1:
        raise click.UsageError("Give only one of --staged, --diff and --all.")
    if (comment and base is None) or (pull_request and not comment):
        raise click.UsageError("--comment needs --diff BASE, and --pull-request needs --comment.")
    repository, form = options.repository(), "json" if as_json else form
    if base is not None:
        change = Change.since(repository, base)
    else:
        change = Change.everything(repository) if everything else Change.staged(repository)
    return check(change, Request(form, strict, comment, pull_request))
