"""What scripts rely on holds for every command."""

import click

from kb.cli.main import cli


def commands(group, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join([*words, name]), command


def test_every_command_that_prints_results_takes_json():
    without = {name for name, command in commands(cli) if not any("--json" in one.opts for one in command.params)}
    assert without <= {"hook run", "completion", "help"}
