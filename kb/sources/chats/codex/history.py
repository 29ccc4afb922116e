"""A thread's history: what it takes over from earlier files, without what was undone."""

from collections.abc import Iterable, Iterator
from itertools import compress, takewhile
from pathlib import Path
from typing import NamedTuple

from kb.records.types import Problem
from kb.sources.chats.codex.entries import PROMPT_EVENTS, Entry, read_entries
from kb.sources.chats.codex.header import header_of
from kb.sources.chats.conversation import Chat
from kb.sources.chats.values import Json, number_at, text_at

FOLDERS = ("sessions", "archived_sessions")
ENDINGS = (".jsonl", ".jsonl.zst")


class History(NamedTuple):
    entries: Iterator[Entry]
    has_prompt_events: bool


class _Part(NamedTuple):
    path: Path
    # The first ordinal that is not taken from it.
    end: int | None


def history_of(chat: Chat, header: Json, problems: list[Problem]) -> History:
    path = Path(chat.path)
    parts = [_Part(path, None)] if chat.is_subagent else _parts(path, header, problems)
    live, has_prompt_events = _live(_entries(parts, problems))
    return History(compress(_entries(parts, []), live), has_prompt_events)


def _parts(path: Path, header: Json, problems: list[Problem]) -> list[_Part]:
    """A revert or a fork starts a new file, which names the one that it carries on from."""
    parts = [_Part(path, None)]
    while name := text_at(header, "history_base", "thread_id"):
        base = next((other for other in _rollouts_near(path) if _rollout_id(other).endswith(name)), None)
        if not base or base in (part.path for part in parts):
            problems.append(Problem(str(path), None, f"its earlier turns are in rollout {name}, which was not found"))
            break
        ends = (number_at(header, "history_base", "end_ordinal_exclusive"), parts[0].end)
        parts.insert(0, _Part(base, min((end for end in ends if end is not None), default=0)))
        header = header_of(base)
    return parts


def _rollouts_near(path: Path) -> Iterator[Path]:
    yield from sorted(path.parent.glob("rollout-*"))
    if root := next((folder.parent for folder in path.parents[:4] if folder.name in FOLDERS), None):
        for folder in FOLDERS:
            yield from (root / folder).rglob("rollout-*")


def _rollout_id(path: Path) -> str:
    return path.name.removesuffix(".zst").removesuffix(".jsonl")


def _entries(parts: list[_Part], problems: list[Problem]) -> Iterator[Entry]:
    for part in parts:
        yield from _before(part.end, read_entries(part.path, problems))


def _before(end: int | None, entries: Iterator[Entry]) -> Iterator[Entry]:
    return entries if end is None else takewhile(lambda entry: (entry.ordinal or 0) < end, entries)


def _live(entries: Iterable[Entry]) -> tuple[bytearray, bool]:
    """For each entry, whether no rollback undid it; and whether any prompt is there as an event."""
    live = bytearray()
    starts: list[int] = []
    opening, has_prompt_events = None, False
    for place, entry in enumerate(entries):
        live.append(True)
        if entry.kind in PROMPT_EVENTS:
            starts.append(place if opening is None else opening)
            opening, has_prompt_events = None, True
        elif entry.kind.startswith("item."):
            opening = place if entry.kind == "item.user" else None
        elif entry.kind == "event.thread_rolled_back" and starts:
            count = number_at(entry.payload, "num_turns") or 0
            if count > 0:
                start = starts[-count:][0]
                del starts[-count:]
                live[start:] = bytes(len(live) - start)
    return live, has_prompt_events
