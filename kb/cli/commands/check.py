import click

from kb.base.errors import KbError
from kb.check.change import Change
from kb.check.records import holds_knowledge, validate_change
from kb.check.rulebook import rules_in_force
from kb.check.verdict import Verdict
from kb.cli import options, output
from kb.cli.progress import with_progress
from kb.cli.verdicts import print_verdict, warn_about

_VIOLATED = 1
_NOT_CHECKED = 2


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
    change.progress = with_progress
    if holds_knowledge(repository):
        from kb.cli.commands.validate import report

        return report(validate_change(change), as_json=form == "json")
    verdict = Verdict(change, rules_in_force(repository))
    warn_about(verdict)
    _print(verdict, form)
    posted = _post(verdict, pull_request) if comment else True
    return _VIOLATED if verdict.violations else _NOT_CHECKED if (strict and verdict.unchecked) or not posted else 0


def _print(verdict: Verdict, form: str) -> None:
    if form == "text":
        print_verdict(verdict)
    elif form == "markdown":
        from kb.review.comment import Comment

        output.say(Comment(verdict).markdown)
    else:
        from kb.check.data import as_json, as_sarif

        output.print_json(as_json(verdict) if form == "json" else as_sarif(verdict))


def _post(verdict: Verdict, number: int | None) -> bool:
    """A failure here must not hide the verdict's own exit status."""
    from kb.review.comment import Comment
    from kb.review.posting import post_comment

    comment = Comment(verdict)
    try:
        url = post_comment(verdict.change.repository, comment.markdown, number, create=comment.has_news)
    except KbError as error:
        output.error(error)
        return False
    output.note(f"The comment is at {url}" if url else "No decision bears on this change, so no comment was made.")
    return True
