"""A command that runs the finder on its arguments, for tests that need a process of its own."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import click

from kb.cli.failures import guarded
from kb.cli.spending import print_usage, spending_options, usage_json
from tests.models.finder import run_all, runtime, titles


def start(*arguments):
    command = [sys.executable, "-m", "tests.models.child", *arguments]
    folder = Path(__file__).parents[2]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@click.command()
@click.argument("texts", nargs=-1)
@spending_options
def find(texts, dry_run, max_cost, no_model):
    opened = None if no_model else runtime(dry_run=dry_run, max_cost=max_cost)

    def work():
        found = [title for outcome in run_all(opened, texts) for title in titles(outcome)] if opened else []
        print_usage(opened)
        click.echo(json.dumps({"found": found, "usage": usage_json(opened)}))
        return 0

    sys.exit(guarded(work))


if __name__ == "__main__":
    # A shell's background job starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    find()
