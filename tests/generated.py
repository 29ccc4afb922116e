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
    pages = [_INTRODUCTION]
    for name in cli.list_commands(root):
        usage = click.Context(cli.get_command(root, name), parent=root, info_name=name, help_option_names=[]).get_help()
        pages.append(f"## kb {name}\n\n```text\n{usage}\n```\n")
    return "\n".join(pages)


if __name__ == "__main__":
    for path, text in generated_files().items():
        (ROOT / path).write_text(text, "utf-8")
