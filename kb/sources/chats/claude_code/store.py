"""Where Claude Code keeps its sessions, and what the top of each says about it."""

import os
from collections.abc import Iterator
from pathlib import Path

from kb.base.errors import Unreadable
from kb.sources.chats.claude_code.prompts import parts_of
from kb.sources.chats.claude_code.turns import read
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import Found, Layout, Project, Sample, entries, problem_with, version_of
from kb.sources.chats.lines import first_records
from kb.sources.chats.values import Json, text_at, time_at, title_from

_NAME = "claude-code"


def _recognises(sample: Sample) -> bool:
    return any(
        "parentUuid" in record or (record.get("type") in ("user", "assistant") and "message" in record)
        for record in sample.records
    )


def _open(path: Path, _project: Project | None = None) -> list[Chat]:
    records = first_records(path)
    linked = [record for record in records if "uuid" in record]
    is_subagent = bool(linked) and all(record.get("isSidechain") for record in linked)
    session = next(filter(None, (text_at(record, "sessionId") for record in records)), path.stem)
    chat = Chat(
        tool="claude-code",
        id=f"{session}-{text_at(linked[0], 'agentId') or path.stem}" if is_subagent else session,
        layout=_NAME,
        path=str(path),
        version=version_of(path),
        folders=tuple(dict.fromkeys(filter(None, (text_at(record, "cwd") for record in records)))),
        title=_title(records),
        started=next(filter(None, (time_at(record, "timestamp") for record in records)), None),
        is_subagent=is_subagent,
    )
    return [chat]


def _title(records: list[Json]) -> str:
    return title_from(next((text for record in records for role, text in parts_of(record) if role != "injected"), ""))


def _find(project: Project, found: Found) -> None:
    for root in _roots():
        found.places.append(str(root / "projects"))
        for folder in entries(root / "projects", found.problems):
            for path in _logs_in(folder, found):
                try:
                    found.chats += [chat for chat in _open(path) if any(map(project.owns, chat.folders))]
                except (OSError, Unreadable) as error:
                    found.problems.append(problem_with(path, error))


def _roots() -> Iterator[Path]:
    if moved := os.environ.get("CLAUDE_CONFIG_DIR"):
        yield Path(moved).expanduser()
    else:
        yield Path.home() / ".claude"


def _logs_in(folder: Path, found: Found) -> Iterator[Path]:
    for path in entries(folder, found.problems):
        if path.suffix == ".jsonl":
            yield path
        else:
            yield from sorted(path.glob("subagents/**/agent-*.jsonl"))


LAYOUT = Layout(name=_NAME, recognises=_recognises, open=_open, read=read, find=_find)
