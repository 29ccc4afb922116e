"""The transcripts of Cursor's agent. They have no ids, no working directory and no results of tools."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from kb.records.types import Problem
from kb.sources.chats.calls import Call
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.cursor.cli_store import answers_in_store
from kb.sources.chats.cursor.dialogue import Dialogue
from kb.sources.chats.cursor.places import agent_folders, folders_meant_by
from kb.sources.chats.cursor.plain_text import messages_in
from kb.sources.chats.cursor.questions import ASKING_TOOLS, name_of_questions
from kb.sources.chats.keys import keyed
from kb.sources.chats.layout import Found, Layout, Project, Sample, entries, reporting, version_of
from kb.sources.chats.lines import read_lines
from kb.sources.chats.values import Json, is_uuid, key_of, object_at, time_at, title_from

_JSON, _PLAIN = "cursor-transcript", "cursor-transcript-text"
_ENDINGS = {_JSON: ".jsonl", _PLAIN: ".txt"}
_FOLDER = "agent-transcripts"
_PLAIN_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*user:[ \t]*\r?\n")
_TOP_MESSAGES = 20


def _is_json(sample: Sample) -> bool:
    lines = (line for line in sample.records if line.get("role") in ("user", "assistant"))
    return any("content" in object_at(line, "message") and "uuid" not in line for line in lines)


def _messages(path: Path | str, layout: str, problems: list[Problem]) -> Iterator[Json]:
    return messages_in(path) if layout == _PLAIN else (line for _, line in read_lines(path, problems))


def _open(path: Path, project: Project | None, *, layout: str) -> list[Chat]:
    store = next((folder.parent for folder in path.parents[:3] if folder.name == _FOLDER), None)
    folders = folders_meant_by(store, project) if store else ()
    is_certain = not project or len(set(map(project.owns, folders))) == 1
    return [_chat(path, layout, folders if is_certain else (), is_stored=store is not None)]


def _chat(path: Path, layout: str, folders: tuple[str, ...], *, is_stored: bool) -> Chat:
    turns = Dialogue().messages(islice(_messages(path, layout, []), _TOP_MESSAGES))
    first = next((turn for turn in turns if turn.role == "human"), None)
    prompt = first.text if first else ""
    return Chat(
        tool="cursor",
        # Copies of different conversations may well have been given one name.
        id=path.stem if is_stored or is_uuid(path.stem) else f"{path.stem}-{key_of(prompt)[:8]}",
        layout=layout,
        path=str(path),
        version=version_of(path),
        folders=folders,
        title=title_from(prompt),
        started=(first and first.time) or time_at(path.stat().st_mtime),
        is_subagent=path.parent.name == "subagents",
    )


def _read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    answers = cache(partial(answers_in_store, chat, problems))

    def look_up(call: Call) -> Any:
        return answers().get(name_of_questions(call.arguments), "") if call.tool in ASKING_TOOLS else ""

    messages = _messages(chat.path, chat.layout, problems)
    return keyed(chat, Dialogue(is_subagent=chat.is_subagent).messages(messages, look_up))


def _find(project: Project, found: Found, *, layout: str) -> None:
    for path, folders in _own_files(project, found):
        with reporting(path, found.problems):
            if path.suffix == _ENDINGS[layout] and path.stat().st_size:
                found.chats.append(_chat(path, layout, folders, is_stored=True))


def folders_by_transcript(project: Project) -> dict[str, tuple[str, ...]]:
    return {path.stem: folders for path, folders in _own_files(project, Found())}


def _own_files(project: Project, found: Found) -> Iterator[tuple[Path, tuple[str, ...]]]:
    for projects in (root / "projects" for root in agent_folders()):
        found.places.append(str(projects))
        for store in entries(projects, found.problems):
            folders = folders_meant_by(store, project)
            paths = list(_files_in(store / _FOLDER, found.problems)) if project.owns_any(folders) else []
            if all(map(project.owns, folders)):
                yield from ((path, folders) for path in paths)
            elif paths:
                message = f"left out, as it may belong to any of {', '.join(folders)}; name the folder to have it read"
                if (problem := Problem(str(store / _FOLDER), None, message)) not in found.problems:
                    found.problems.append(problem)


def _files_in(folder: Path, problems: list[Problem], depth: int = 3) -> Iterator[Path]:
    for path in entries(folder, problems):
        if path.suffix in _ENDINGS.values():
            yield path
        elif depth > 1:
            yield from _files_in(path, problems, depth - 1)


TRANSCRIPT = Layout(
    name=_JSON, recognises=_is_json, open=partial(_open, layout=_JSON), read=_read, find=partial(_find, layout=_JSON)
)
PLAIN_TRANSCRIPT = Layout(
    name=_PLAIN,
    recognises=lambda sample: bool(_PLAIN_START.match(sample.start)),
    open=partial(_open, layout=_PLAIN),
    read=_read,
    find=partial(_find, layout=_PLAIN),
)
