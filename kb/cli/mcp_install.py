"""This loads each time that the server starts, so the work is imported only when it is asked for."""

import re
import shutil
from typing import TYPE_CHECKING

import click

from kb.base.errors import KbError
from kb.cli import options, output
from kb.cli.failures import COULD_NOT_RUN
from kb.mcp.install.clients import CLIENTS

if TYPE_CHECKING:
    from kb.mcp.install.installing import Outcome


@click.command("install")
@click.argument("clients", metavar="[CLIENT]...", type=options.choice(tuple(CLIENTS)), nargs=-1)
@click.option("--user", is_flag=True, help="Use your own settings, for every repository, and not the project's.")
@click.option("--allow-propose", is_flag=True, help="Let the agent propose decisions.")
@click.option("--name", default="kb", metavar="NAME", show_default=True, help="What the client calls the server.")
@click.option("--print", "only_print", is_flag=True, help="Print the entry, and write nothing.")
@click.option("--remove", is_flag=True, help="Take the entry out.")
@click.option("--agents-md", is_flag=True, help="Print a passage for AGENTS.md, and write nothing.")
@options.json_option
def command(
    clients: tuple[str, ...],
    user: bool,
    allow_propose: bool,
    name: str,
    only_print: bool,
    remove: bool,
    agents_md: bool,
    as_json: bool,
) -> int:
    """Add the server to a coding agent's settings, and keep the rest of the file.

    CLIENT is claude, cursor, codex or vscode. The default is each that the project shows signs of, or with --user
    each that you have settings for.
    """
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise click.BadParameter("use only letters, digits, - and _.", param_hint="--name")
    if remove and (only_print or agents_md or allow_propose):
        raise click.UsageError("--remove does not go with --print, --agents-md or --allow-propose.")
    if agents_md and clients:
        raise click.UsageError("--agents-md takes no client: the passage is the same for all.")
    if agents_md:
        _print_passage(name, allow_propose, as_json)
        return 0
    from kb.mcp.install import installing
    from kb.mcp.install.entries import Choices

    choices, names = Choices(name, user, allow_propose), list(dict.fromkeys(clients))
    if only_print:
        outcomes = [installing.printed(client, choices) for client in names or CLIENTS]
    else:
        project = None if user else installing.project_of(options.repository())
        names = names or (list(CLIENTS) if remove else installing.clients_in_use(project))
        if not names:
            raise KbError("kb sees no sign of a coding agent here.", f"Name one: `kb mcp install {'|'.join(CLIENTS)}`.")
        outcomes = [installing.apply(client, choices, project, remove=remove) for client in names]
    _report(outcomes, remove, as_json)
    return COULD_NOT_RUN if any(outcome.error for outcome in outcomes) else 0


def _print_passage(name: str, allow_propose: bool, as_json: bool) -> None:
    from kb.mcp.install.guidance import passage

    text = passage(name, allow_propose=allow_propose)
    if as_json:
        output.print_json({"text": text})
    else:
        output.say(text.rstrip())


def _report(outcomes: "list[Outcome]", remove: bool, as_json: bool) -> None:
    for outcome in outcomes:
        output.warn(outcome.warnings)
        if outcome.error:
            output.error(KbError(outcome.error, *outcome.hints))
        if as_json or (outcome.error and remove):
            continue
        if outcome.state in ("printed", "failed"):
            output.note(f"For {CLIENTS[outcome.client].title}, in {outcome.file}:")
            output.say(outcome.text.rstrip())
        else:
            output.say(f"{outcome.state:<9} {outcome.file}")
    if as_json:
        output.print_json({"results": outcomes})
    written = [outcome for outcome in outcomes if outcome.state in ("added", "updated")]
    if any(outcome.entry["command"] == "kb" for outcome in written) and not shutil.which("kb"):
        output.warn(["kb is not on your PATH, where the client will look for it. Put it there, or use --user."])
    if written and not as_json:
        output.say("\nNext:")
        for outcome in written:
            output.say(f"  - {CLIENTS[outcome.client].title}: {CLIENTS[outcome.client].next_step}")
        output.say("  - `kb mcp install --agents-md` prints a passage that tells agents when to ask kb.")
