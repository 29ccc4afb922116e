"""The event logs that the Copilot CLI writes, as does the VS Code extension."""

import re
from collections.abc import Iterator
from pathlib import Path

from kb.base.errors import Unreadable
from kb.base.yaml_reading import read_mapping
from kb.records.types import Problem
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.copilot.event_turns import role_of_prompt, turns_of
from kb.sources.chats.copilot.places import cli_sessions, folders_around, workspaces
from kb.sources.chats.layout import Found, Layout, Project, Sample, entries, reporting, version_of
from kb.sources.chats.lines import first_records, read_lines
from kb.sources.chats.values import Json, key_of, object_at, text_at, time_at, title_from

_NAME = "copilot-events"
_TYPES = ("session.start", "session.resume", "user.message", "assistant.message", "tool.execution_start")
_BOOKKEEPING = ("session.", "hook.", "system.")
_TOP_EVENTS = 50
# The oldest logs name their folder nowhere else.
_TRUSTED = re.compile(r"Folder (.+) has been added to trusted folders")
_DESCRIPTION_LETTERS = 1 << 18


def _recognises(sample: Sample) -> bool:
    return any(event.get("type") in _TYPES and "data" in event for event in sample.records)


def _open(path: Path, _project: Project | None = None) -> list[Chat]:
    events, described = first_records(path, _TOP_EVENTS), _description(path)
    start = _start_of(events)
    prompts = (event for event in events if event.get("type") == "user.message" and role_of_prompt(event) == "human")
    prompt = text_at(next(prompts, {}), "data", "content")
    chat = Chat(
        tool="copilot",
        id=text_at(start, "sessionId") or text_at(described, "id") or key_of(events[:1]),
        layout=_NAME,
        path=str(path),
        version=version_of(path),
        folders=_folders_in(events, described) or folders_around(path),
        title=title_from(text_at(described, "name") or text_at(described, "summary") or prompt),
        started=time_at(start, "startTime") or next((time_at(event, "timestamp") for event in events), None),
    )
    return [chat]


def _start_of(events: list[Json]) -> Json:
    return next((object_at(event, "data") for event in events if event.get("type") == "session.start"), {})


def _description(path: Path) -> Json:
    """It only adds to what the log says, so one that is missing or broken is empty."""
    if path.stem != "events":
        return {}
    try:
        with path.with_name("workspace.yaml").open(encoding="utf-8", errors="replace") as file:
            return read_mapping(file.read(_DESCRIPTION_LETTERS))[0]
    except (OSError, Unreadable):
        return {}


def _folders_in(events: list[Json], described: Json) -> tuple[str, ...]:
    folders = []
    for data in (object_at(event, "data") for event in events if text_at(event, "type").startswith("session.")):
        trusted = _TRUSTED.match(text_at(data, "message"))
        folders.append(text_at(data, "context", "cwd") or text_at(data, "cwd") or (trusted[1] if trusted else ""))
    return tuple(dict.fromkeys(filter(None, [*folders, text_at(described, "cwd")])))


def _read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    return turns_of(read_lines(chat.path, problems), chat.id)


def _find(project: Project, found: Found) -> None:
    found.places.append(str(cli_sessions()))
    logs = [
        path if path.suffix == ".jsonl" else path / "events.jsonl" for path in entries(cli_sessions(), found.problems)
    ]
    for workspace in workspaces(project, found):
        logs += entries(workspace / "GitHub.copilot-chat" / "transcripts", found.problems)
    for path in logs:
        with reporting(path, found.problems):
            if path.suffix == ".jsonl" and path.exists() and _may_be_own(path, project) and _is_used(path):
                found.chats += [chat for chat in _open(path) if project.owns_any(chat.folders)]


def _may_be_own(path: Path, project: Project) -> bool:
    """The first line settles it for nearly every log."""
    folders = _folders_in(first_records(path, 1), _description(path))
    return not folders or project.owns_any(folders)


def _is_used(path: Path) -> bool:
    """A log is begun as soon as the program starts."""
    events = first_records(path, _TOP_EVENTS)
    return len(events) == _TOP_EVENTS or not all(text_at(event, "type").startswith(_BOOKKEEPING) for event in events)


EVENTS = Layout(name=_NAME, recognises=_recognises, open=_open, read=_read, find=_find)
