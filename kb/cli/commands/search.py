import os
import re
import sys
import textwrap
from collections.abc import Iterable
from typing import Any

import click

from kb.cli import options, output
from kb.cli.describing import cautions, facts_line
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.index.terms import phrase_terms, question_terms
from kb.query.search import Hit, search

_USUAL_COLUMNS = 80
_WIDEST_TEXT = 110
_INDENT = "   "


@click.command("search")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "-n", "count", type=click.IntRange(1, 100_000), default=5, metavar="N", help="Show N results. The default is 5."
)
@click.option("--lexical", is_flag=True, help="Match words only, which needs no model.")
@click.option("--all-projects", is_flag=True, help="Also search the linked repositories: the team's, and yours.")
@options.search_filter_options
@options.scope_options
@options.json_option
def command(
    words: tuple[str, ...],
    count: int,
    lexical: bool,
    all_projects: bool,
    pending: bool,
    at: str | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Ask a question, or look for a name from the code.

    The query is plain text. Put `--` before one that begins with a hyphen. `--kind code` searches the code of the
    working tree, and no records.
    """
    question, wanted, scope = " ".join(words), Filters(**filters), Scope(pending, at)
    if all_projects and (pending or at or options.CODE in wanted.kind):
        raise click.UsageError("--all-projects takes no --pending, --at or --kind code: it reads what is reviewed now.")
    if options.CODE in wanted.kind:
        from kb.cli.code_hits import answer_from_code, code_entry

        code = answer_from_code(question, count, wanted, scope, lexical=lexical)
        _show(code._asdict(), (code_entry(*ranked) for ranked in enumerate(code.results, 1)), as_json=as_json)
        return
    asked: dict[str, Any] = {"count": count, "filters": wanted, "lexical": lexical, "progress": with_progress}
    if all_projects:
        from kb.index.projects import Reach
        from kb.query.projects import search_projects

        answer = search_projects(Reach(options.repository_if_any()), question, **asked)
    else:
        answer = search(options.repository(), question, scope=scope, **asked)
    output.warn(answer.problems)
    terms = set(question_terms(question) if sys.stdout.isatty() else ())
    entries = (_entry(rank, hit, terms) for rank, hit in enumerate(answer.results, 1))
    _show(answer._asdict(), entries, as_json=as_json)


def _show(answer: dict[str, Any], entries: Iterable[str], *, as_json: bool) -> None:
    if as_json:
        output.print_json(answer)
    else:
        click.echo("\n\n".join(entries) or "Nothing found.")
    for note in answer["notes"]:
        output.note(note)


def _entry(rank: int, hit: Hit, terms: set[str]) -> str:
    columns = os.get_terminal_size().columns if sys.stdout.isatty() else 0
    width = min(columns or _USUAL_COLUMNS, _WIDEST_TEXT) - len(_INDENT)
    lines = [
        facts_line(hit),
        *(styled(caution, fg="yellow") for caution in cautions(hit)),
        *(_highlighted(styled(line), terms) for line in textwrap.wrap(hit.snippet, max(width, 20))),
    ]
    heading = f"{rank}. {styled(hit.title, bold=True)}  {styled(hit.reference, dim=True)}"
    return "\n".join([heading, *(_INDENT + line for line in lines)])


def _highlighted(line: str, terms: set[str]) -> str:
    def mark(word: re.Match[str]) -> str:
        return click.style(word[0], bold=True) if terms.intersection(phrase_terms(word[0])) else word[0]

    return re.sub(r"\w+", mark, line) if terms else line
