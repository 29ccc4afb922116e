"""The store of Cursor's CLI: a database for each conversation, whose messages are named by their hashes."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.cursor.dialogue import Dialogue, decoded, is_summary
from kb.sources.chats.cursor.places import agent_folders
from kb.sources.chats.cursor.questions import ASKING_TOOLS, name_of_questions
from kb.sources.chats.databases import Database, is_database_with, opened, version_of_database
from kb.sources.chats.editors import small_document
from kb.sources.chats.keys import keyed
from kb.sources.chats.layout import Found, Layout, Project, entries, reporting
from kb.sources.chats.lines import parse_json
from kb.sources.chats.values import Json, object_at, objects_at, text_at, time_at, title_from

_NAME = "cursor-cli-store"
# The root is a protobuf message. Its first field, repeated, is the 32-byte hash of each message in order.
_REFERENCES = re.compile(rb"(?:\x0a\x20.{32})*+", re.DOTALL)
_REFERENCE_BYTES = 34
_WORKSPACE = re.compile(r"^Workspace Path: (.+)$", re.MULTILINE)
_TOP_MESSAGES = 5


def answers_in_store(chat: Chat, problems: list[Problem]) -> dict[str, Any]:
    """The results of the questions that a transcript shows, by the name of those questions."""
    buckets = (bucket for root in Path(chat.path).parents[3:5] for bucket in entries(root / "chats", []))
    asked, answers = {}, {}
    for path in filter(os.path.isfile, (bucket / chat.id / "store.db" for bucket in buckets)):
        with reporting(path, problems), opened(path, problems) as database:
            for block in (block for message in _messages(database) for block in objects_at(message, "content")):
                call = text_at(block, "toolCallId")
                if block.get("type") == "tool-call" and block.get("toolName") in ASKING_TOOLS:
                    asked[call] = name_of_questions(decoded(block.get("args")))
                elif call in asked:
                    answers[asked.pop(call)] = block.get("result")
    return answers


def _record(database: Database) -> Json:
    content = database.content("meta", "0")
    # It is JSON, mostly written out in hexadecimal.
    with suppress(ValueError):
        content = bytes.fromhex(content.decode())
    return object_at(parse_json(content))


def _messages(database: Database) -> Iterator[Json]:
    """Those that the root names, which leaves out what was rewound. Without a root, all in the order of their rows."""
    root = _blob(database, text_at(_record(database), "latestRootBlobId"))
    references = found[0] if (found := _REFERENCES.match(root)) else b""
    live = [references[at + 2 : at + _REFERENCE_BYTES].hex() for at in range(0, len(references), _REFERENCE_BYTES)]
    if not live:
        yield from _in_row_order(database, set(), "")
    for name in live:
        message = object_at(parse_json(_blob(database, name)))
        if not message:
            database.report("a message of the conversation is missing or damaged, and was skipped")
        elif is_summary(message):
            # The root no longer names what was summed up.
            yield from (older for older in _in_row_order(database, set(live), name) if not is_summary(older))
        yield message


def _in_row_order(database: Database, leave_out: set[str], until: str) -> Iterator[Json]:
    for (name,) in database.rows("SELECT id FROM blobs ORDER BY rowid"):
        if name == until:
            return
        if name not in leave_out and (content := _blob(database, name)).startswith(b"{"):
            yield object_at(parse_json(content))


def _blob(database: Database, name: str) -> bytes:
    return database.content("blobs", name, ("id", "data"))


def _described(path: Path, problems: list[Problem]) -> tuple[Chat, bool]:
    """The conversation, and whether anything was said in it."""
    beside = small_document(path.with_name("meta.json"))
    with opened(path, problems) as database:
        record = _record(database)
        turns = list(Dialogue().messages(islice(_messages(database), _TOP_MESSAGES)))
    told = (found[1] for turn in turns if turn.role == "injected" and (found := _WORKSPACE.search(turn.text)))
    folder = text_at(beside, "cwd") or text_at(record, "workspacePath") or next(told, "")
    prompt = next((turn.text for turn in turns if turn.role == "human"), "")
    name = text_at(beside, "title") or text_at(record, "name")
    chat = Chat(
        tool="cursor",
        id=text_at(record, "agentId") or path.parent.name,
        layout=_NAME,
        path=str(path),
        version=version_of_database(path),
        folders=(folder,) if folder else (),
        title=title_from(prompt if name in ("", "New Agent") else name),
        started=time_at(beside, "createdAtMs") or time_at(record, "createdAt"),
        is_subagent=bool(record.get("subagentInfo")),
    )
    return chat, bool(turns)


def _open(path: Path, project: Project | None) -> list[Chat]:
    return [_placed(_described(path, [])[0], _buckets(project) if project else {})]


def _buckets(project: Project) -> dict[str, str]:
    return {
        hashlib.md5(os.fsencode(folder), usedforsecurity=False).hexdigest(): str(folder) for folder in project.folders
    }


def _placed(chat: Chat, buckets: dict[str, str]) -> Chat:
    folder = buckets.get(Path(chat.path).parent.parent.name)
    return replace(chat, folders=(folder,)) if folder else chat


def _read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    with opened(chat.path, problems) as database:
        yield from keyed(chat, Dialogue(is_subagent=chat.is_subagent).messages(_messages(database)))


def _find(project: Project, found: Found) -> None:
    own = _buckets(project)
    for chats in (root / "chats" for root in agent_folders()):
        found.places.append(str(chats))
        for bucket in entries(chats, found.problems):
            paths = list(filter(os.path.isfile, (folder / "store.db" for folder in entries(bucket, found.problems))))
            # A subfolder has a bucket of its own, and only a conversation in it tells which.
            folder = own.get(bucket.name) or _folder_of(paths)
            for path in paths if project.owns(folder) else ():
                with reporting(path, found.problems):
                    chat, is_used = _described(path, found.problems)
                    found.chats += [replace(chat, folders=(folder,))] if is_used else []


def _folder_of(paths: list[Path]) -> str:
    """A store that fails may be any project's. It is reported once another shows that the bucket is this one's."""
    for path in paths:
        with suppress(OSError, Unreadable):
            for folder in _described(path, [])[0].folders:
                return folder
    return ""


CLI_STORE = Layout(
    name=_NAME,
    recognises=lambda sample: is_database_with(sample, lambda database: {"meta", "blobs"} <= database.tables),
    open=_open,
    read=_read,
    find=_find,
)
