"""A manager runs `kb hook run` on each commit, so the other subcommands import what they need themselves."""

from typing import TYPE_CHECKING

import click

from kb.cli import options, output
from kb.cli.checking import check_for_a_hook
from kb.cli.failures import FINDINGS

if TYPE_CHECKING:
    from kb.check.hook.status import HookStatus


@click.group("hook")
def command() -> None:
    """Check each commit against the rules, with a pre-commit hook."""


@command.command("install")
@options.json_option
def install(as_json: bool) -> int:
    """Install the hook, or repair it. A hook that is there already keeps running.

    Where a manager or core.hooksPath owns the hooks, this changes nothing, prints the entry to add, and exits with 1.
    """
    from kb.check.hook import installing
    from kb.check.hook.status import hook_status

    repository = options.repository()
    actions = installing.install(repository)
    found = hook_status(repository)
    _report(found, actions, as_json)
    return 0 if found.active else FINDINGS


@command.command("uninstall")
@options.json_option
def uninstall(as_json: bool) -> None:
    """Remove the hook, and put back the one that was there before."""
    from kb.check.hook import installing
    from kb.check.hook.status import hook_status

    repository = options.repository()
    actions = installing.uninstall(repository)
    found = hook_status(repository)
    if as_json:
        _report(found, actions, as_json)
        return
    for action in actions or ["kb has installed no hook here."]:
        output.say(action)
    if found.active:
        output.say(f"{found.reason}. That entry is yours to remove.")


@command.command("status")
@options.json_option
def status(as_json: bool) -> int:
    """Say whether a commit here really reaches kb. Exits with 1 if not."""
    from kb.check.hook.status import hook_status

    found = hook_status(options.repository())
    _report(found, [], as_json)
    return 0 if found.active else FINDINGS


@command.command("run")
@click.pass_context
def run(context: click.Context) -> int:
    """Do `kb check --staged`, for a hook.

    Findings exit with 65, so that a hook can tell them from a crash.
    """
    return check_for_a_hook(str(context.obj))


def _report(found: "HookStatus", actions: list[str], as_json: bool) -> None:
    output.warn(found.warnings)
    entry = found.entry
    if as_json:
        to_add = entry and {"file": str(entry.file), "text": entry.text}
        output.print_json(vars(found) | {"hook": str(found.hook), "entry": to_add, "actions": actions})
        return
    for line in filter(None, [*actions, f"The hook is {found}.", found.hint]):
        output.say(line)
    if entry:
        output.say(f"Add this {entry.where} {entry.file}:\n\n{entry.text}")
