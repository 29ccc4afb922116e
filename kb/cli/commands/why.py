import click

from kb.base.bullets import without_bullets
from kb.base.text import clipped, counted
from kb.cli import completing, options, output
from kb.cli.describing import cautions, facts_line
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.query.governance.ground import in_words
from kb.query.history.rules import rules_in_words
from kb.query.why import Governing, why
from kb.store.store import Store

_SHOWN_IN_TEXT = 10
_GROUNDS_SHOWN = 3
_LONGEST_PASSAGE = 300


@click.command("why")
@click.argument("target", metavar="PATH[:LINE]|SYMBOL", shell_complete=completing.files)
@click.option("-n", "count", type=click.IntRange(0), metavar="N", help="Show only the best N; 0 is all. In text, 10.")
@options.unverified_option
@options.scope_options
@options.json_option
@click.pass_context
def command(
    context: click.Context,
    target: str,
    count: int | None,
    unverified: bool,
    pending: bool,
    at: str | None,
    as_json: bool,
) -> None:
    """Show the decisions that govern a file, a folder or a function.

    A decision governs what its applies_to covers, its service, and code with a comment that names it, such as
    "see ADR-12". The most specific comes first. A path need not exist yet.
    """
    catalog = Catalog(Store(options.repository()), Scope(pending, at))
    if count is None and not as_json:
        count = _SHOWN_IN_TEXT
    answer = why(catalog, target, context.obj, with_progress, count, unverified=unverified)
    output.warn_briefly([*answer.problems, *answer.notes], "--json lists them.")
    if as_json:
        output.print_json(answer.as_json())
        return
    for path, note in answer.files.items():
        click.echo(styled(f"{path}: {note}", dim=True))
    if not answer.results:
        output.note(f"No current decision is known to govern {target}. `kb search` finds decisions by their subject.")
        return
    click.echo("\n\n".join(map(_described, answer.results)))
    if answer.left_out:
        output.note(f"And {counted(answer.left_out, 'other decision')}. `-n 0` shows all.")


def _described(decision: Governing) -> str:
    grounds = [in_words(ground) for ground in decision.applies]
    if len(grounds) > _GROUNDS_SHOWN + 1:
        grounds[_GROUNDS_SHOWN:] = [f"and in {len(grounds) - _GROUNDS_SHOWN:,} more ways"]
    rows = [
        *(
            (label, clipped(without_bullets(text), _LONGEST_PASSAGE))
            for label, text in (("decided", decision.decision), ("because", decision.why))
            if text
        ),
        *(("applies", ground) for ground in grounds),
        *(("forbids", rule) for rule in rules_in_words(decision)),
        *(("replaced", f"{one.title} ({one.number or one.id})") for one in decision.replaced),
    ]
    lines = [
        facts_line(decision),
        *(styled(caution, fg="yellow") for caution in cautions(decision)),
        *(f"{styled(label.ljust(8), dim=True)} {styled(text)}" for label, text in rows),
    ]
    return "\n  ".join([f"{styled(decision.title, bold=True)}  {styled(decision.id, dim=True)}", *lines])
