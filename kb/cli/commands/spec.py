import click

from kb.cli.spec import context, decompose, lint, listing, new, review, save, show


@click.group("spec")
def command() -> None:
    """Write designs that respect the team's decisions."""


command.add_command(new.command)
command.add_command(context.command)
command.add_command(listing.command)
command.add_command(show.command)
command.add_command(save.command)
command.add_command(lint.command)
command.add_command(review.command)
command.add_command(decompose.command)
