import shlex
import textwrap
from typing import TYPE_CHECKING

import click

from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress

if TYPE_CHECKING:
    from kb.query.chat_search import ChatHit

_WIDTH = 77
_INDENT = "   "


@click.command("search")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "-n", "count", type=click.IntRange(1, 100_000), default=5, metavar="N", help="Show N results. The default is 5."
)
@options.json_option
def command(words: tuple[str, ...], count: int, as_json: bool) -> None:
    """Find words in prompts, answers, plans and replies.

    The query is plain text. The output of tools, injected text and sub-agents are not searched.
    """
    # The other subcommands have no use for the index.
    from kb.query.chat_search import search_chats

    answer = search_chats(options.repository(), " ".join(words), count, with_progress)
    output.warn_briefly(answer.problems, "--json has them all.")
    if as_json:
        output.print_json(answer._asdict())
        return
    click.echo("\n\n".join(_entry(*ranked) for ranked in enumerate(answer.results, 1)) or "Nothing found.")
    if not answer.conversations:
        output.note("This project has no conversation. `kb chats list` shows where kb looked.")


def _entry(rank: int, hit: "ChatHit") -> str:
    facts = (hit.tool, hit.time and f"{hit.time:%Y-%m-%d %H:%M}", hit.role)
    lines = [
        styled(" · ".join(str(fact) for fact in facts if fact), fg="green"),
        *map(styled, textwrap.wrap(hit.snippet, _WIDTH)),
        styled(f"kb chats show {shlex.quote(hit.conversation)} --turn {hit.turn}", dim=True),
    ]
    return "\n".join(
        [f"{rank}. {styled(hit.title or hit.conversation, bold=True)}", *(_INDENT + line for line in lines)]
    )
