"""The `kb` command: finds the subcommand, and runs it."""

import importlib
from pathlib import Path

import click

from kb.base.errors import KbError
from kb.cli.failures import COULD_NOT_RUN, INTERRUPTED, guarded

# Each is a module of kb.cli.commands, loaded only when it runs: start-up time is most of what a search costs.
_SECTIONS = {
    "Find and review": ("scan", "review", "approve", "dismiss", "restore"),
    "Chats and models": ("ingest", "chats", "runs"),
    "Meaning": ("verify", "enrich", "concepts"),
    "Across projects": ("projects", "link", "skills", "profile"),
    "Share": ("propose", "sync"),
    "Read": ("search", "why", "list", "show", "log", "diff", "status", "ui"),
    "Write": ("new", "edit", "supersede"),
    "Code and system": ("graph", "flow", "path", "impact", "calls", "callers", "callees", "export"),
    "Specs": ("spec",),
    "Enforce": ("check", "rule", "hook", "ci"),
    "For coding agents": ("context", "mcp", "watch"),
    "Set up and check": ("init", "config", "index", "validate"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"kb.cli.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        for argument in args:
            if argument.encode("utf-8", "ignore").decode() != argument:
                raise KbError(f"The argument {argument!a} is not text in this terminal's encoding.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl([(f"{name:<9}", found.get_short_help_str(66)) for name, found in commands if found])


@click.group(cls=_Commands, name="kb", context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folders", metavar="DIR", multiple=True, help="Run as if kb had been started in DIR.")
@click.version_option(package_name="kb-knowledge", prog_name="kb")
@click.pass_context
def cli(context: click.Context, folders: tuple[str, ...]) -> None:
    """Keeps your team's decisions as plain files in git: found, reviewed and searchable."""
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
