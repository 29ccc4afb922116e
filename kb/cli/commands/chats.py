import click

from kb.cli.chats import audit, ignore, listing, search, show


@click.group("chats")
def command() -> None:
    """Read this project's conversations with coding agents."""


command.add_command(listing.command)
command.add_command(show.command)
command.add_command(search.command)
command.add_command(audit.command)
command.add_command(ignore.command)
