from typing import Any

import click

from kb.base.errors import KbError
from kb.cli import options, output
from kb.cli.failures import COULD_NOT_RUN
from kb.cli.pending import change_as_json
from kb.cli.quotes import confirm_quotes
from kb.records import layout
from kb.remotes.servers import HOW_TO_NAME_A_SERVER
from kb.review.proposing import Outcome, Proposed, preview, propose
from kb.store.store import Store
from kb.store.transaction import Writer

_SAID = {
    "opened": "Opened {url}",
    "updated": "Updated {url}",
    "unchanged": "Up to date: {url}",
    "merged": "Merged {url}, as auto_merge allows. `kb sync` brings it here.",
    "declined": "Not opened, because {url} was closed with the same changes. `kb propose --reopen` asks again.",
}


@click.command("propose")
@click.argument("topics", metavar="[TOPIC]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Print each description. Uses no network, and changes nothing.")
@click.option("--reopen", is_flag=True, help="Ask again, although a pull request with the same changes was closed.")
@options.json_option
def command(topics: tuple[str, ...], dry_run: bool, reopen: bool, as_json: bool) -> None:
    """Push the proposals, and open or update their pull requests.

    Each topic (decisions, graph, chats, edits) gets its own, on GitHub or GitLab. For any other remote, this pushes
    and says what to do.
    """
    repository = options.repository()
    if dry_run:
        result = preview(Store(repository, dry=True), topics)
    else:
        confirm_quotes(repository, of_the_proposal=not topics or layout.CHATS in topics)
        result = Writer(repository).run(lambda store: propose(store, topics, reopen=reopen))
    output.warn(dict.fromkeys([*(text for one in result.outcomes for text in one.warnings), *result.warnings]))
    if as_json:
        output.print_json(_as_json(result))
    else:
        _print(result)
    failures: list[KbError] = [outcome.failure for outcome in result.outcomes if outcome.failure]
    if result.no_token and any(outcome.state in ("pushed", "withdrawn") for outcome in result.outcomes):
        failures.append(result.no_token)
    for failure in {failure.message: failure for failure in failures}.values():
        output.error(failure)
    if failures:
        raise click.exceptions.Exit(COULD_NOT_RUN)


def _as_json(result: Proposed) -> dict[str, Any]:
    return {
        "remote": result.store.names.remote,
        "forge": result.project.server.product if result.project else None,
        "base": result.store.names.branch,
        "proposals": [
            {
                "topic": outcome.offer.topic,
                "branch": outcome.offer.branch,
                "state": outcome.state,
                "pushed": outcome.pushed,
                "number": outcome.pull.number if outcome.pull else None,
                "url": outcome.pull.url if outcome.pull else None,
                "auto_merge": outcome.auto_merge,
                "title": outcome.title,
                "description": outcome.description,
                "changes": [change_as_json(change) for change in outcome.offer.changes],
                "warnings": outcome.warnings,
                "error": outcome.failure.message if outcome.failure else None,
            }
            for outcome in result.outcomes
        ],
        "protection": result.protection,
        "warnings": result.warnings,
    }


def _print(result: Proposed) -> None:
    if not result.outcomes:
        output.say("Nothing to propose. `kb scan` looks for changes.")
    for outcome in result.outcomes:
        if outcome.state == "preview":
            merging = ", with auto-merge" * outcome.auto_merge
            output.note(f"This would go from `{outcome.offer.branch}` into `{result.store.names.branch}`{merging}:")
            output.say(f"# {outcome.title}\n\n{outcome.description}\n")
        else:
            output.say(outcome.offer.topic if outcome.offer.is_empty else outcome.title)
            output.say(f"  {_told(result, outcome)}")
    if result.project is None and any(outcome.state == "pushed" for outcome in result.outcomes):
        output.say("This remote is no forge that kb knows. `kb propose --dry-run` prints descriptions to paste.")
        output.say(HOW_TO_NAME_A_SERVER)
    if result.protection:
        heading, *settings = result.protection
        output.say(f"\nPushed `{result.store.names.branch}` for the first time. {heading}")
        for setting in settings:
            output.say(f"  - {setting}")


def _told(result: Proposed, outcome: Outcome) -> str:
    branch, base, project = outcome.offer.branch, result.store.names.branch, result.project
    noun = project.request_noun if project else "pull request"
    if outcome.state == "failed":
        return f"Pushed `{branch}`, but its {noun} is not up to date." if outcome.pushed else "Not pushed."
    if outcome.state == "withdrawn":
        done = f"kb closed {outcome.pull.url}" if outcome.pull else f"its {noun} can be closed."
        return f"Nothing is left to review, so {done}"
    if outcome.pull:
        waits = " (it merges when its checks pass)" * (outcome.auto_merge and outcome.state != "merged")
        return _SAID[outcome.state].format(url=outcome.pull.url) + waits
    where = f": {project.new_request_url(base, branch)}" if project else ", or merge it there with git."
    pushed = f"Pushed `{branch}`" if outcome.pushed else f"`{branch}` is pushed already"
    return f"{pushed}. Open a {noun} into `{base}`{where}"
