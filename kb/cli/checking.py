"""Runs a check and reports it. A commit with nothing to report loads nothing that prints."""

import sys
from typing import NamedTuple

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.check.change import Change
from kb.check.hook import BLOCKED
from kb.check.records import holds_knowledge, validate_change
from kb.check.rulebook import rules_in_force
from kb.check.verdict import Verdict
from kb.cli.failures import COULD_NOT_RUN, FINDINGS, guarded
from kb.cli.progress import with_progress


class Request(NamedTuple):
    form: str = "text"
    strict: bool = False
    comment: bool = False
    pull_request: int | None = None


def check_staged(folder: str = ".") -> int:
    return guarded(lambda: check(Change.staged(Repository(folder)), Request()))


def check_for_a_hook(folder: str = ".") -> int:
    status = check_staged(folder)
    return BLOCKED if status == FINDINGS else status


def check(change: Change, request: Request) -> int:
    change.progress = with_progress
    if holds_knowledge(change.repository, change.parents):
        from kb.cli.validation import print_validation

        print_validation(result := validate_change(change), as_json=request.form == "json")
        return FINDINGS if result.problems else 0
    verdict = Verdict(change, rules_in_force(change.repository))
    has_news = verdict.violations or verdict.waived or verdict.lifted or verdict.unchecked
    # A hook has no terminal to read from, and a person who asks should get an answer.
    if has_news or change.mode != "staged" or request.form != "text" or (sys.stdin and sys.stdin.isatty()):
        _print(verdict, request.form)
    posted = _post(verdict, request.pull_request) if request.comment else True
    if verdict.violations:
        return FINDINGS
    return COULD_NOT_RUN if (request.strict and verdict.unchecked) or not posted else 0


def _print(verdict: Verdict, form: str) -> None:
    from kb.cli import output
    from kb.cli.verdicts import print_verdict, warn_about

    warn_about(verdict)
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
    from kb.cli import output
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
