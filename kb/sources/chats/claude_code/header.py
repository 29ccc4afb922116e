"""What the two ends of a session's file say about it."""

from contextlib import closing
from itertools import islice
from pathlib import Path, PurePath

from kb.sources.chats.claude_code.prompts import parts_of
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import version_of
from kb.sources.chats.lines import last_records, read_lines
from kb.sources.chats.values import Json, is_uuid, text_at, time_at, title_from

NAME = "claude-code"

# A resumed session can open with hundreds of snapshots.
_MOST_RECORDS = 2_000


def describe(path: Path) -> Chat:
    session = folder = prompt = ""
    started = None
    opening: Json = {}
    with closing(read_lines(path, [])) as lines:
        for _, record in islice(lines, _MOST_RECORDS):
            session = text_at(record, "sessionId") or session
            folder = folder or text_at(record, "cwd")
            started = started or time_at(record, "timestamp")
            opening = opening or (record if _is_message(record) else {})
            prompt = prompt or next((text for role, text in parts_of(record) if role != "injected"), "")
            if prompt and folder:
                break
    end = last_records(path)
    messages = [opening, *filter(_is_message, end)]
    is_subagent = path.parent.name == "subagents" or all(message.get("isSidechain") for message in messages)
    agent = text_at(opening, "agentId") or path.stem.removeprefix("agent-")
    # A session that carries on from another opens with lines that have the other's id.
    session = path.stem if is_uuid(path.stem) else _last(end, "sessionId") or session or path.stem
    return Chat(
        tool="claude-code",
        id=f"agent-{session[:8]}-{agent}" if is_subagent else session,
        layout=NAME,
        path=str(path),
        version=version_of(path),
        folders=_folders(folder, end),
        title=title_from(_last(end, "customTitle") or _last(end, "aiTitle") or prompt),
        started=started,
        is_subagent=is_subagent,
    )


def _is_message(record: Json) -> bool:
    return record.get("type") in ("user", "assistant")


def _folders(first: str, end: list[Json]) -> tuple[str, ...]:
    """Where it began, where it was moved to, and where it went down into. A visit next door does not count."""
    last = _last(end, "cwd")
    below = last if not first or PurePath(last).is_relative_to(first) else ""
    return tuple(dict.fromkeys(filter(None, (first, _last(end, "relocatedCwd"), below))))


def _last(records: list[Json], name: str) -> str:
    return next(filter(None, (text_at(record, name) for record in reversed(records))), "")
