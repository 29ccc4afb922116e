from pathlib import Path

import click

from kb.base.links import without_planted_link
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.output import styled
from kb.query.chats import chats_for
from kb.sources.chats.conversation import Chat

_SHORT_ID = 8


@click.command("list")
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--subagents", is_flag=True, help="Add the conversations that agents had with their sub-agents.")
@options.json_option
@click.pass_obj
def command(folder: Path, paths: tuple[Path, ...], subagents: bool, as_json: bool) -> None:
    """List the conversations, oldest first."""
    found = chats_for(options.repository(), [without_planted_link(folder / path) for path in paths])
    chats = [chat for chat in found.chats if subagents or not chat.is_subagent]
    output.warn_briefly(found.problems, "--json has them all.")
    if as_json:
        output.print_json({"results": chats, "places": found.places, "problems": found.problems})
        return
    _print_rows(chats)
    if hidden := len(found.chats) - len(chats):
        output.note(f"Left out: {counted(hidden, 'conversation')} of sub-agents. --subagents adds them.")
    if not found.chats:
        output.note("No conversation was found. kb looked in:")
        for place in found.places:
            output.note(f"  {place}")
        output.note("Name a file or a folder, or add a folder to `chat_folders` in your settings.")


def _print_rows(chats: list[Chat]) -> None:
    # Some tools' ids begin with the time, so it is their ends that differ.
    ends = [chat.id[-_SHORT_ID:].lstrip("-") for chat in chats]
    names = ends if len(set(ends)) == len(ends) else [chat.id for chat in chats]
    width = max(map(len, names), default=0)
    for name, chat in zip(names, chats, strict=True):
        started = f"{chat.started:%Y-%m-%d %H:%M}" if chat.started else ""
        remark = styled("  [sub-agent]", fg="yellow") if chat.is_subagent else ""
        title = styled(chat.title) if chat.title else styled("(no prompt)", dim=True)
        click.echo(f"{styled(name.ljust(width), dim=True)}  {started:<16}  {chat.tool:<11}  {title}{remark}")
