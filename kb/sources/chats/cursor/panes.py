"""What Cursor's first chat pane left in each workspace's database: its tabs, or else only the prompts."""

from collections.abc import Iterator
from pathlib import Path

from kb.records.types import Problem
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.cursor.bubbles import turns_of
from kb.sources.chats.cursor.places import editor_folders
from kb.sources.chats.databases import Database, is_database_with, opened
from kb.sources.chats.editors import folders_of, own_workspaces
from kb.sources.chats.keys import keyed
from kb.sources.chats.layout import Found, Layout, Project, reporting
from kb.sources.chats.values import Json, key_of, objects_at, text_at, time_at, title_from

_NAME = "cursor-chat-pane"


def _tabs(database: Database, path: Path, *, with_prompts: bool = True) -> dict[str, Json]:
    stored = objects_at(database.setting("workbench.panel.aichat.view.aichat.chatdata"), "tabs")
    tabs = {text_at(tab, "tabId") or key_of(tab): tab for tab in stored if any(turns_of(objects_at(tab, "bubbles")))}
    if tabs or not with_prompts:
        return tabs
    generations = objects_at(database.setting("aiService.generations"))
    times = {text_at(generation, "textDescription"): generation.get("unixMs") for generation in generations}
    prompts = [text_at(prompt, "text") for prompt in objects_at(database.setting("aiService.prompts"))] or list(times)
    bubbles = [{"type": "user", "text": text, "createdAt": times.get(text)} for text in prompts if text]
    return {f"prompts-{path.parent.name}": {"bubbles": bubbles}} if bubbles else {}


def _chats(path: Path, tabs: dict[str, Json]) -> Iterator[Chat]:
    for name, tab in tabs.items():
        first = next(turns_of(objects_at(tab, "bubbles")), None)
        yield Chat(
            tool="cursor",
            id=name,
            layout=_NAME,
            path=str(path),
            version=key_of(tab),
            folders=folders_of(path.parent),
            title=title_from(text_at(tab, "chatTitle") or (first.text if first else "")),
            started=(first and first.time) or time_at(tab, "lastSendTime"),
        )


def _open(path: Path, _project: Project | None) -> list[Chat]:
    with opened(path, []) as database:
        return list(_chats(path, _tabs(database, path)))


def _read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    with opened(chat.path, problems) as database:
        tabs = _tabs(database, Path(chat.path))
    return keyed(chat, turns_of(objects_at(tabs, chat.id, "bubbles")))


def _find(project: Project, found: Found) -> None:
    for user_folder in editor_folders():
        for path in (workspace / "state.vscdb" for workspace in own_workspaces(user_folder, project, found)):
            with reporting(path, found.problems):
                if path.exists():
                    with opened(path, found.problems) as database:
                        # Later versions still fill the list of prompts, with copies of what their conversations hold.
                        is_later = database.content("ItemTable", "composer.composerData")
                        found.chats += _chats(path, _tabs(database, path, with_prompts=not is_later))


PANES = Layout(
    name=_NAME,
    recognises=lambda sample: is_database_with(sample, lambda database: _tabs(database, sample.path)),
    open=_open,
    read=_read,
    find=_find,
)
