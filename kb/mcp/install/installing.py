"""Adds, updates or removes the entry for one client."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from kb.base.errors import KbError, Unreadable
from kb.base.repository import Repository
from kb.mcp.install import json_editing, toml_editing
from kb.mcp.install.clients import CLIENTS, Client
from kb.mcp.install.entries import Choices, Entry, chosen_launcher, new_entry, starts_kb, updated_entry
from kb.mcp.install.settings_files import SettingsFile
from kb.mcp.install.syntax import Keys, Syntax
from kb.store.names import WORKTREE

State = Literal["printed", "added", "updated", "unchanged", "removed", "absent", "failed"]


@dataclass
class Outcome:
    client: str
    file: str
    state: State
    entry: Entry
    # A whole file that holds only a new entry, to paste from.
    text: str
    error: str | None = None
    hints: tuple[str, ...] = ()
    warnings: list[str] = field(default_factory=list)


def project_of(repository: Repository) -> Path:
    top = repository.top
    if top is None:
        raise KbError("There is no working tree here to hold the settings.", "Run this in one, or add --user.")
    return top.parent if repository.linked and top.name == WORKTREE else top


def clients_in_use(project: Path | None) -> list[str]:
    """Those that have left a trace in the project, or without one in the user's folders."""

    def is_used(client: Client) -> bool:
        base, file = project or Path.home(), _path(client, project)
        traces = [file if file.parent == base else file.parent, *(base / sign for sign in client.signs)]
        return any(trace.exists() for trace in traces)

    return [name for name, client in CLIENTS.items() if is_used(client)]


def printed(name: str, choices: Choices) -> Outcome:
    client = CLIENTS[name]
    entry = new_entry(client, choices)
    file = str(client.user_file()) if choices.user else client.project_file
    return Outcome(name, file, "printed", entry, _syntax(client).put("", (client.section, choices.name), entry))


def apply(name: str, choices: Choices, project: Path | None, *, remove: bool = False) -> Outcome:
    """A failure is part of the outcome, so that one broken file does not stop the other clients."""
    client, outcome = CLIENTS[name], printed(name, choices)
    try:
        file = SettingsFile(_path(client, project), project)
        outcome.state = _remove(file, client, choices) if remove else _install(file, client, choices, outcome)
        return outcome
    except Unreadable as error:
        outcome.error = f"{outcome.file}:{error.line} was left alone: {error.message}."
    except KbError as error:
        outcome.error, outcome.hints = f"{outcome.file} was left alone: {error.message}.", error.hints
    except OSError as error:
        outcome.error = f"{outcome.file} was left alone: {error.strerror}."
    outcome.state = "failed"
    outcome.hints = outcome.hints or (
        f"Mend that and try again, or {'remove' if remove else 'add'} the entry by hand.",
    )
    return outcome


def _install(file: SettingsFile, client: Client, choices: Choices, outcome: Outcome) -> State:
    syntax, keys = _syntax(client), (client.section, choices.name)
    data = syntax.read(file.text)
    servers = _servers(data, client)
    if file.encoding != "utf-8":
        outcome.warnings.append(f"{outcome.file} is in {file.encoding}. Save it as UTF-8 for {client.title}.")
    if client.needs_strict_json and not json_editing.is_strict(file.text):
        outcome.warnings.append(f"{client.title} cannot read {outcome.file} until its comments and trailing commas go.")
    present = servers.get(choices.name)
    if choices.name not in servers:
        text = syntax.put(file.text, keys, outcome.entry)
    elif starts_kb(present):
        outcome.entry = updated_entry(servers[choices.name], client, choices)
        text = _update(syntax, file.text, keys, servers[choices.name], outcome.entry)
        if not choices.user and (launcher := chosen_launcher(outcome.entry)):
            outcome.warnings.append(f"{outcome.file} starts kb as `{' '.join(launcher)}`. Check that you trust that.")
    else:
        raise KbError(f'its server "{choices.name}" does not run `kb mcp`', "Give kb another name with --name.")
    if text == file.text:
        return "unchanged"
    _verify(syntax, text, client, data, servers | {choices.name: outcome.entry})
    file.replace(text)
    return "updated" if present else "added"


def _remove(file: SettingsFile, client: Client, choices: Choices) -> State:
    syntax, keys = _syntax(client), (client.section, choices.name)
    data = syntax.read(file.text)
    servers = _servers(data, client)
    if choices.name not in servers:
        return "absent"
    entry = servers[choices.name]
    if not starts_kb(entry):
        raise KbError(f'its server "{choices.name}" does not run `kb mcp`', "If kb has another name, give --name.")
    if file.can_be_deleted and file.text == syntax.put("", keys, entry):
        file.delete()
        return "removed"
    text = syntax.drop(file.text, keys)
    _verify(syntax, text, client, data, {name: other for name, other in servers.items() if name != choices.name})
    file.replace(text)
    return "removed"


def _update(syntax: Syntax, text: str, keys: Keys, old: Entry, new: Entry) -> str:
    """A flag at the end of a list comes and goes by itself, so that the list's layout and comments stay."""
    for key, value in new.items():
        before = old.get(key)
        if value == before:
            continue
        if isinstance(value, list) and value[:-1] == before:
            text = syntax.put(text, (*keys, key, len(value) - 1), value[-1])
        elif isinstance(before, list) and before[:-1] == value:
            text = syntax.drop(text, (*keys, key, len(value)))
        else:
            text = syntax.put(text, (*keys, key), value)
    return text


def _verify(syntax: Syntax, text: str, client: Client, before: dict[str, Any], servers: dict[str, Any]) -> None:
    """The edited text must say what the old one did, but for the entry."""
    failure = KbError("kb cannot edit its layout safely", "Edit the entry by hand.")
    try:
        found: dict[str, Any] = {client.section: {}} | syntax.read(text)
    except Unreadable as error:
        raise failure from error
    # As text, since NaN is not equal to itself.
    if len({json.dumps(data, sort_keys=True, default=str) for data in (found, before | {client.section: servers})}) > 1:
        raise failure


def _servers(data: dict[str, Any], client: Client) -> dict[str, Any]:
    servers = data.get(client.section, {})
    if not isinstance(servers, dict):
        raise KbError(f'its "{client.section}" does not map names to servers')
    return servers


def _path(client: Client, project: Path | None) -> Path:
    return project / client.project_file if project else client.user_file()


def _syntax(client: Client) -> Syntax:
    return toml_editing if client.project_file.endswith(".toml") else json_editing
