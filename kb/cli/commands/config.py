from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from kb.base.errors import KbError, Unreadable
from kb.base.files import replace_file
from kb.base.typed import is_list
from kb.base.user_settings import UserSettings, checked_value, load_user_settings, parse_user_settings, settings_path
from kb.cli import options, output
from kb.records.page import Page
from kb.records.types import Settings
from kb.remotes.servers import server_url
from kb.remotes.trackers.access import checked_address
from kb.review.auto_merge import require_topics
from kb.store.authoring import configure, settings_in_hand
from kb.store.store import Store
from kb.store.transaction import Writer

_TEAM_KEYS = tuple(key for key in Settings.__struct_fields__ if key != "format")
_USER_KEYS = UserSettings.__struct_fields__


@click.command("config")
@click.argument("key", required=False, type=options.choice((*_TEAM_KEYS, *_USER_KEYS)), metavar="[KEY]")
@click.argument("values", metavar="[VALUE]...", nargs=-1)
@click.option("--add", is_flag=True, help="Add to a list, instead of replacing it.")
@click.option("--unset", is_flag=True, help="Go back to the default.")
@options.json_option
def command(key: str | None, values: tuple[str, ...], add: bool, unset: bool, as_json: bool) -> None:
    """Show or change settings.

    The team's are in kb.yaml on the knowledge branch: source_branch, review, auto_merge, include, exclude and linked.
    Yours are in your own configuration file: embedding_url, embedding_model, embedding_key_variable, projects,
    chat_folders, lookup_url, github_url and gitlab_url. So are the chat model's: model, model_provider, model_url,
    model_key_variable, model_context, model_reasoning_tokens, model_concurrency, model_timeout, agent_models,
    model_prices, max_cost_per_run, max_cost_per_day, max_tokens_per_run, max_tokens_per_day and
    spending_warning_percent. And those of `kb export`: linear_url, linear_team, jira_url, jira_email, jira_project,
    jira_issue_type, notion_url and notion_parent.
    """
    if (unset and key is None) or (add and not values):
        raise click.UsageError("--unset needs a key, and --add a key and its values.")
    if key is None or not (values or unset):
        _show(key, as_json)
        return
    takes_list = is_list(Settings if key in _TEAM_KEYS else UserSettings, key)
    if (unset and values) or (not takes_list and (add or len(values) > 1)):
        raise click.UsageError(f"Give {key} either --unset or {'its values' if takes_list else 'one value'}.")
    value: str | Sequence[str] | None = None if unset else values if takes_list else values[0]
    if key == "auto_merge":
        require_topics(values)
    if key in ("github_url", "gitlab_url") and values:
        value = server_url(values[0])
    if key in ("linear_url", "jira_url", "notion_url") and values:
        value = checked_address(key, values[0])
    try:
        place = (_set_for_user if key in _USER_KEYS else _set_for_team)(key, value, add=add)
    except Unreadable as error:
        raise KbError(f"{error.message}. Nothing was changed.") from error
    if as_json:
        output.print_json({"key": key, "stored_in": place})
    else:
        output.say(f"{'Unset' if unset else 'Set'} {key} in {place}.")


def _show(key: str | None, as_json: bool) -> None:
    settings: dict[str, Any] = {}
    # Your own settings can be listed outside a repository too.
    if key not in _USER_KEYS and (repository := options.repository() if key else options.repository_if_any()):
        store = Store(repository)
        settings |= asdict(store.settings) | {"source_branch": store.source_branch}
    if key not in _TEAM_KEYS:
        settings |= asdict(load_user_settings())
    if as_json:
        output.print_json({key: settings[key]} if key else settings)
    elif key:
        for item in _as_items(settings[key]):
            output.say(item)
    else:
        for name, value in settings.items():
            output.say(f"{name}: {', '.join(_as_items(value))}".rstrip())


def _as_items(value: object) -> list[str]:
    return list(value) if isinstance(value, tuple) else [] if value is None else [str(value)]


def _set_for_team(key: str, value: str | Sequence[str] | None, *, add: bool) -> str:
    def change(store: Store) -> str:
        return configure(store, {key: _extended(settings_in_hand(store), key, value) if add else value})

    return f"kb.yaml on {Writer(options.repository()).run(change)}"


def _set_for_user(key: str, value: str | Sequence[str] | None, *, add: bool) -> str:
    path = settings_path().resolve()
    data = path.read_bytes() if path.exists() else b""
    settings = parse_user_settings(data)
    if key == "chat_folders" and value:
        value = [str(Path(folder).expanduser().resolve()) for folder in value]
    checked = None if value is None else checked_value(key, _extended(settings, key, value) if add else value)
    page = Page.parse(data, markdown=False).with_value(key, checked)
    replace_file(path, page.render())
    return str(path)


def _extended(settings: object, key: str, values: Sequence[str] | None) -> list[str]:
    return list(dict.fromkeys([*getattr(settings, key), *(values or ())]))
