"""Where Claude Code keeps its sessions."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from kb.sources.chats.claude_code.header import NAME, describe
from kb.sources.chats.claude_code.turns import read
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import Found, Layout, Project, Sample, config_home, entries, reporting, unsupported
from kb.sources.chats.lines import FIRST_RECORDS
from kb.sources.chats.values import Json, text_at

# What a session leaves when it is closed before anything is said.
_BOOKKEEPING = ("summary", "file-history-snapshot", "permission-mode", "mode", "last-prompt", "queue-operation")
_DESKTOP_TREES = "*/*/*/.claude/projects"


def _recognises(sample: Sample) -> bool:
    may_come_later = len(sample.records) == FIRST_RECORDS and _is_bookkeeping(sample)
    return may_come_later or any(map(_is_message, sample.records))


def _is_message(record: Json) -> bool:
    return "parentUuid" in record or (record.get("type") in ("user", "assistant") and "message" in record)


def _is_bookkeeping(sample: Sample) -> bool:
    return any(text_at(record, "type") in _BOOKKEEPING for record in sample.records)


def _find(project: Project, found: Found) -> None:
    slugs = {re.sub(r"[^A-Za-z0-9-]", "-", str(folder)) for folder in project.folders}
    for tree in _trees(found):
        for folder in entries(tree, found.problems):
            for path in entries(folder, found.problems):
                with reporting(path, found.problems):
                    if path.suffix == ".jsonl" and path.is_file():
                        found.chats += _own_chats(path, project, folder.name in slugs)


def _own_chats(path: Path, project: Project, is_likely: bool) -> Iterator[Chat]:
    chat = describe(path)
    if project.owns_any(chat.folders):
        yield chat
        yield from map(describe, sorted(path.with_suffix("").glob("subagents/**/agent-*.jsonl")))
    elif is_likely and not chat.folders and path.stat().st_size and not _is_bookkeeping(Sample(path)):
        raise unsupported(path)


def _trees(found: Found) -> Iterator[Path]:
    roots = [Path.home() / ".claude", config_home() / "claude"]
    if moved := os.environ.get("CLAUDE_CONFIG_DIR"):
        roots = [Path(moved).expanduser()]
    desktop = platformdirs.user_config_path("Claude", appauthor=False, roaming=True) / "local-agent-mode-sessions"
    found.places += [*(str(root / "projects") for root in roots), str(desktop)]
    yield from (root / "projects" for root in roots)
    yield from sorted(desktop.glob(_DESKTOP_TREES))


LAYOUT = Layout(name=NAME, recognises=_recognises, open=lambda path, _: [describe(path)], read=read, find=_find)
