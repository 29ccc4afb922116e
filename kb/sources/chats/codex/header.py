"""What the top of a rollout says about its thread."""

import datetime
import re
from contextlib import closing
from itertools import islice
from pathlib import Path

from kb.sources.chats.codex.entries import PROMPT_EVENTS, read_entries
from kb.sources.chats.codex.prompts import divide
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import version_of
from kb.sources.chats.values import Json, object_at, text_at, time_at, title_from

NAME = "codex"

_MOST_ENTRIES = 200
_FOLDER = re.compile(r"<cwd>(.{1,4096}?)</cwd>|^Current working directory: (.+)", re.MULTILINE)
_UUID_7 = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-7[0-9a-f]{3}-")


def header_of(path: Path | str) -> Json:
    """The thread's own. A fork has its parent's after it."""
    with closing(read_entries(path, [])) as entries:
        return next((entry.payload for entry in islice(entries, _MOST_ENTRIES) if entry.kind == "session_meta"), {})


def describe(path: Path, header: Json) -> Chat:
    folders, prompt = [text_at(header, "cwd")], ""
    with closing(read_entries(path, [])) as entries:
        for entry in islice(entries, _MOST_ENTRIES):
            if entry.kind == "turn_context":
                folders.append(text_at(entry.payload, "cwd"))
            elif entry.kind in ("item.user", *PROMPT_EVENTS):
                injected, typed = divide(entry)
                prompt = typed or prompt
                context = "\n".join(text for text in injected if text.startswith("<environment_context>"))
                if not any(folders) and (folder := _FOLDER.search(context)):
                    folders.append(folder[1] or folder[2])
            if prompt and entry.kind in ("item.assistant", *PROMPT_EVENTS):
                break
    return Chat(
        tool="codex",
        id=text_at(header, "id") or path.name.partition(".jsonl")[0],
        layout=NAME,
        path=str(path),
        version=version_of(path),
        folders=tuple(dict.fromkeys(filter(None, folders))),
        title=title_from(": ".join(filter(None, (text_at(header, "agent_nickname"), prompt)))),
        started=time_at(header, "timestamp"),
        is_subagent="subagent" in object_at(header, "source") or header.get("thread_source") == "subagent",
    )


def time_in(id: str) -> datetime.datetime | None:
    """When a thread or a turn began. Its id starts with that, and stays the same in a copy."""
    found = _UUID_7.match(id)
    return time_at(int(found[1] + found[2], 16)) if found else None
