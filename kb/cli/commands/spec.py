import click

from kb.cli.spec import new


@click.group("spec")
def command() -> None:
    """Write designs that respect the team's decisions."""


command.add_command(new.command)
