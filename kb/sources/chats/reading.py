"""Finds, opens and reads conversations, whatever their layout."""

import datetime
from collections.abc import Iterable, Iterator
from pathlib import Path

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.archives import DAMAGED_ARCHIVE, failing_as_unreadable
from kb.sources.chats.claude_code import store as claude_code
from kb.sources.chats.codex import store as codex
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.copilot import COPILOT
from kb.sources.chats.cursor import CURSOR
from kb.sources.chats.layout import Found, Layout, Project, Sample, problem_with

# Of a tool's layouts, the fullest comes first.
LAYOUTS: tuple[Layout, ...] = (
    claude_code.LAYOUT,
    codex.LAYOUT,
    *COPILOT,
    *CURSOR,
)

_NO_DATE = datetime.datetime.max.replace(tzinfo=datetime.UTC)


def find_chats(project: Project) -> Found:
    """The project's conversations in the tools' own stores, sub-agents' among them."""
    found = Found()
    for layout in LAYOUTS:
        try:
            layout.find(project, found)
        except (OSError, Unreadable) as error:
            found.problems.append(problem_with(getattr(error, "filename", None) or layout.name, error))
    return Found(each_once(found.chats), list(dict.fromkeys(found.places)), found.problems)


def open_chats(path: Path, project: Project | None = None) -> list[Chat]:
    """The conversations in one file. A database may hold many, and `project` then picks among them."""
    if layout := layout_of(path):
        with failing_as_unreadable(path):
            return layout.open(path.absolute(), project)
    raise Unreadable(f"{path} is unsupported: it is no conversation of Claude Code, Codex, Copilot or Cursor.")


def layout_of(path: Path) -> Layout | None:
    sample = Sample(path)
    with failing_as_unreadable(path):
        if not path.is_file():
            raise Unreadable(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
        try:
            if not sample.start:
                raise Unreadable(f"{path} is empty.")
            return next((layout for layout in LAYOUTS if layout.recognises(sample)), None)
        except DAMAGED_ARCHIVE as error:
            raise Unreadable(f"{path} is a compressed file that is damaged or cut off.") from error


def read_turns(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    """The turns of the live branch, in order, each once."""
    layout = next(layout for layout in LAYOUTS if layout.name == chat.layout)
    turn = None
    with failing_as_unreadable(chat.path):
        for turn in layout.read(chat, problems):
            yield turn
    if turn is None:
        raise Unreadable(f"unsupported: {chat.path} holds no message in a form that kb knows.")


def each_once(chats: Iterable[Chat]) -> list[Chat]:
    """Each conversation from its fullest layout, oldest first. Of two copies in one layout, the later saved."""
    ranks = {layout.name: rank for rank, layout in enumerate(LAYOUTS)}
    best: dict[tuple[str, str], Chat] = {}
    for chat in sorted(chats, key=lambda chat: (ranks[chat.layout], -_saved(chat))):
        best.setdefault((chat.tool, chat.id), chat)
    return sorted(best.values(), key=lambda chat: (chat.started or _NO_DATE, chat.id))


def _saved(chat: Chat) -> int:
    try:
        return Path(chat.path).stat().st_mtime_ns
    except OSError:
        # It only ranks last. Reading it tells what is wrong.
        return 0
