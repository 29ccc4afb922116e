"""The chat sessions of VS Code: a log of changes, one JSON object, or at first a list in the editor's database."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from kb.records.types import Problem
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.copilot.changes import PUSH, SET, Change, changes_in
from kb.sources.chats.copilot.places import editor_folders, folders_around, workspaces
from kb.sources.chats.copilot.replay import replayed
from kb.sources.chats.copilot.requests import prompt_of, turns_of
from kb.sources.chats.databases import Database, is_database_with, opened
from kb.sources.chats.editors import path_from
from kb.sources.chats.keys import keyed
from kb.sources.chats.layout import Found, Layout, Project, Sample, entries, reporting, unsupported, version_of
from kb.sources.chats.lines import last_bytes, parse_json
from kb.sources.chats.values import Json, key_of, object_at, objects_at, text_at, time_at, title_from

_LOG, _WHOLE, _DATABASE = "copilot-chat-log", "copilot-chat-file", "copilot-chat-database"
_OPENING = rb"(?:\xef\xbb\xbf)?\s*\{"
_LOG_START = re.compile(_OPENING + rb'\s*(?:"kind"\s*:\s*0\s*,\s*"v"\s*:|"v"\s*:.*"kind"\s*:\s*0\b)')
_WHOLE_START = re.compile(_OPENING + rb'(?:(?!\n\{).)*?"requests"\s*:\s*\[', re.DOTALL)
_WHOLE_SIGN = re.compile(rb'"(?:sessionId|requestId|responderUsername|requesterUsername|message)"\s*:')
# An older file has these after its requests, and so they are looked for at its end.
_CLOSING_FIELDS = re.compile(rb'"sessionId"\s*:\s*"[^"]*"\s*,\s*"creationDate".*', re.DOTALL)
_END_BYTES = 1 << 16
_NO_FOLDER = ("globalStorage/emptyWindowChatSessions", "workspaceStorage/no-workspace/chatSessions")


def _is_log(sample: Sample) -> bool:
    return bool(_LOG_START.match(sample.start))


def _is_whole(sample: Sample) -> bool:
    return bool(_WHOLE_START.match(sample.start) and _WHOLE_SIGN.search(sample.start)) and not _is_log(sample)


def _open(path: Path, _project: Project | None, *, is_log: bool) -> list[Chat]:
    return [_chat(path, _LOG if is_log else _WHOLE, _outline(path, is_log, []), version_of(path))]


def _outline(path: Path, is_log: bool, problems: list[Problem]) -> Json:
    """The session's own fields, and its first request."""
    session = {} if is_log else _closing_fields(path)
    with closing(changes_in(path, problems, is_log=is_log)) as changes:
        for change in changes:
            match change:
                case Change(kind, ["requests"], [first, *_]) if kind in (PUSH, SET):
                    if "requests" in session:
                        break
                    session["requests"] = [object_at(first)]
                    if first:
                        break
                case Change(_, ["requests", 0, str(field)], value) if "requests" in session and field != "response":
                    session["requests"][0][field] = value
                case Change(_, [str(field)], value) if field != "requests":
                    session[field] = value
    return session


def _closing_fields(path: Path) -> Json:
    found = _CLOSING_FIELDS.search(last_bytes(path, _END_BYTES))
    fields = object_at(parse_json(b"{" + found[0])) if found else {}
    return {name: value for name, value in fields.items() if name != "requests"}


def _chat(path: Path, layout: str, session: Json, version: str) -> Chat:
    first = next(iter(objects_at(session, "requests")), {})
    working = [path_from(folder)] if (folder := text_at(session, "workingDirectory")) else []
    return Chat(
        tool="copilot",
        id=_id_of(session, path.stem if path.parent.name.lower().endswith("chatsessions") else ""),
        layout=layout,
        path=str(path),
        version=version,
        folders=tuple(dict.fromkeys([*working, *folders_around(path)])),
        title=title_from(text_at(session, "customTitle") or prompt_of(first)),
        started=time_at(session, "creationDate") or time_at(first, "timestamp"),
    )


def _id_of(session: Json, stored_as: str = "") -> str:
    first = next(iter(objects_at(session, "requests")), {})
    made_up = key_of(text_at(first, "requestId"), time_at(first, "timestamp"), prompt_of(first))
    return text_at(session, "sessionId") or stored_as or made_up


def _read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    return keyed(chat, turns_of(replayed(changes_in(chat.path, problems, is_log=chat.layout == _LOG))))


def _find(project: Project, found: Found, *, is_log: bool) -> None:
    own = [workspace / "chatSessions" for workspace in workspaces(project, found)]
    for folder in (*own, *(user / name for user in editor_folders() for name in _NO_FOLDER)):
        # What is wrong with a chat of a window that had no folder is no matter for this project.
        reports = found if folder in own else Found()
        for path in entries(folder, reports.problems):
            if path.suffix == (".jsonl" if is_log else ".json"):
                with reporting(path, reports.problems):
                    chat = _unless_unused(path, is_log, reports.problems)
                    found.chats += [chat] if chat and project.owns_any(chat.folders) else []


def _unless_unused(path: Path, is_log: bool, problems: list[Problem]) -> Chat | None:
    """The editor saves a session as soon as its pane opens."""
    sample = Sample(path)
    if not sample.start:
        return None
    if not (_is_log if is_log else _is_whole)(sample):
        raise unsupported(path)
    session = _outline(path, is_log, problems)
    return _chat(path, _LOG if is_log else _WHOLE, session, version_of(path)) if "requests" in session else None


def _stored_sessions(database: Database) -> list[Json]:
    sessions = () if "cursorDiskKV" in database.tables else objects_at(database.setting("interactive.sessions"))
    return [session for session in sessions if objects_at(session, "requests")]


def _chats_in_database(path: Path, problems: list[Problem]) -> list[Chat]:
    with opened(path, problems) as database:
        return [_chat(path, _DATABASE, session, key_of(session)) for session in _stored_sessions(database)]


def _read_database(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    with opened(chat.path, problems) as database:
        session = next((session for session in _stored_sessions(database) if _id_of(session) == chat.id), {})
    requests = objects_at(session, "requests")
    return keyed(chat, turns_of((request, objects_at(request, "response")) for request in requests))


def _find_databases(project: Project, found: Found) -> None:
    for path in (workspace / "state.vscdb" for workspace in workspaces(project, found)):
        with reporting(path, found.problems):
            found.chats += _chats_in_database(path, found.problems) if path.exists() else []


CHANGE_LOG = Layout(
    name=_LOG, recognises=_is_log, open=partial(_open, is_log=True), read=_read, find=partial(_find, is_log=True)
)
WHOLE_FILE = Layout(
    name=_WHOLE, recognises=_is_whole, open=partial(_open, is_log=False), read=_read, find=partial(_find, is_log=False)
)
STATE_DATABASE = Layout(
    name=_DATABASE,
    recognises=partial(is_database_with, sign=_stored_sessions),
    open=lambda path, _: _chats_in_database(path, []),
    read=_read_database,
    find=_find_databases,
)
