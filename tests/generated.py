"""The files that are generated from the code. Running this module writes them."""

from pathlib import Path

import click

from kb.cli.main import cli
from kb.records.schemas import schema_files

ROOT = Path(__file__).parents[1]

_INTRODUCTION = """\
# Commands

`make generate` writes this page from the program's own help.

Results go to stdout, and progress and warnings to stderr. Nothing prompts without a terminal. The exit status is 0 when
the command is done, 1 when it has findings, and 2 when it could not run. `kb -C DIR` works as in git.
"""


def generated_files():
    return {f"schemas/{name}": text for name, text in schema_files().items()} | {"docs/commands.md": _reference()}


def _reference():
    root = click.Context(cli, info_name="kb", terminal_width=110, max_content_width=110)
    return "\n".join([_INTRODUCTION, *_pages(root)])


def _pages(group):
    for name in group.command.list_commands(group):
        command = group.command.get_command(group, name)
        context = click.Context(command, parent=group, info_name=name, help_option_names=[])
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            yield f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
        if is_group:
            yield from _pages(context)


if __name__ == "__main__":
    for path, text in generated_files().items():
        (ROOT / path).write_text(text, "utf-8")
