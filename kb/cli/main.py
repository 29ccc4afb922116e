"""The `kb` command: finds the subcommand, and runs it."""

import importlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kb.base.errors import KbError
from kb.cli import completing
from kb.cli.failures import COULD_NOT_RUN, INTERRUPTED, READER_GONE, guarded
from kb.cli.sections import COMMANDS, SECTIONS, unknown_command

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class _Commands(click.Group):
    """Loads a command only when it runs: start-up time is most of what a search costs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"kb.cli.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """After `kb list | head`, click would exit with 1, which means findings."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # What is still buffered must have somewhere to go.
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            return READER_GONE

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        for argument in args:
            if argument.encode("utf-8", "ignore").decode() != argument:
                raise KbError(f"The argument {argument!a} is not text in this terminal's encoding.")
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            raise unknown_command(args[0])
        return super().resolve_command(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        names = [
            CompletionItem(name, help=section.first.get(name, section.title))
            for section in SECTIONS
            for name in section.names
            if name.startswith(incomplete)
        ]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in SECTIONS:
            rows = [*section.first.items(), ("", f"Also: {', '.join(section.others.split())}")]
            with formatter.section(section.title):
                formatter.write_dl([(f"{name:<7}", text) for name, text in rows])


@click.group(
    cls=_Commands,
    name="kb",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Start with `kb scan`. `kb help [COMMAND]` describes the commands.",
)
@click.option(
    "-C",
    "folders",
    metavar="DIR",
    multiple=True,
    shell_complete=completing.folders,
    help="Run as if kb had been started in DIR.",
)
@click.version_option(package_name="kb-knowledge", prog_name="kb")
@click.pass_context
def cli(context: click.Context, folders: tuple[str, ...]) -> None:
    """Keeps your team's decisions as plain files in git."""
    context.obj = Path(*folders)


def run(arguments: list[str]) -> int:
    return guarded(lambda: _dispatch(arguments))


def _dispatch(arguments: list[str]) -> int:
    try:
        return int(cli.main(arguments, "kb", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return COULD_NOT_RUN
    except click.Abort:
        return INTERRUPTED
