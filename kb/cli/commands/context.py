from pathlib import Path

import click
import msgspec

from kb.cli import options, output
from kb.cli.progress import with_progress
from kb.index.scope import Scope
from kb.query.briefing.asking import Asking
from kb.query.briefing.context import context
from kb.query.briefing.items import CONTEXT_TOKENS
from kb.query.briefing.paging import page
from kb.query.briefing.text import as_text


@click.command("context")
@click.argument("words", metavar="TASK...", nargs=-1, required=True)
@click.option("--path", "paths", metavar="PATH", multiple=True, help="A file, folder or symbol that the task touches.")
@click.option("--max-tokens", type=click.IntRange(1), default=CONTEXT_TOKENS, metavar="N", show_default=True)
@click.option("--max-services", type=click.IntRange(0), default=10, metavar="N", help="The most services to name.")
@click.option("--cursor", default="", help="Go on where an earlier answer was cut.")
@options.unverified_option
@options.scope_options
@options.json_option
@click.pass_obj
def command(
    folder: Path,
    words: tuple[str, ...],
    paths: tuple[str, ...],
    max_tokens: int,
    max_services: int,
    cursor: str,
    unverified: bool,
    pending: bool,
    at: str | None,
    as_json: bool,
) -> None:
    """Gather what a coding agent should know before a task.

    Gives the rules in force, the current decisions, the options already rejected, the services with their neighbours,
    and the code to read, best first and within the budget.
    """
    asking = Asking(options.repository(), folder, Scope(pending, at), unverified=unverified, progress=with_progress)
    reply = page(context(asking, " ".join(words), paths, max_services), max_tokens, cursor)
    # Indented JSON would pass the budget.
    output.say(msgspec.json.encode(reply).decode() if as_json else as_text(reply))
