"""Reads a session's live branch."""

from collections.abc import Iterator

from kb.records.types import Problem
from kb.sources.chats.calls import Call, Waiting
from kb.sources.chats.claude_code.branches import live_lines
from kb.sources.chats.claude_code.prompts import parts_of
from kb.sources.chats.claude_code.results import turns_for, unanswered
from kb.sources.chats.conversation import Chat, Role, Turn
from kb.sources.chats.lines import read_lines
from kb.sources.chats.values import Json, clip, key_of, objects_at, text_at, time_at, value_at


def read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    live = live_lines(read_lines(chat.path, problems))
    waiting = Waiting()
    for number, record in read_lines(chat.path, []):
        if number >= len(live):
            # Written since the first pass.
            break
        if not live[number]:
            continue
        if chat.is_subagent:
            record["isSidechain"] = True
        line = key_of("claude-code", text_at(record, "uuid") or f"{chat.id} {number}")
        if record.get("type") == "assistant":
            yield from _reply(record, line, waiting)
        else:
            yield from _prompt_or_results(record, line, waiting)
    yield from map(unanswered, waiting.give_up())


def _reply(record: Json, line: str, waiting: Waiting) -> Iterator[Turn]:
    time = time_at(record, "timestamp")
    role: Role = "agent" if record.get("isSidechain") else "assistant"
    if record.get("isApiErrorMessage") or text_at(record, "message", "model") == "<synthetic>":
        role = "injected"
    content = value_at(record, "message", "content")
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects_at(content)
    for place, block in enumerate(blocks):
        if block.get("type") == "text" and (text := clip(text_at(block, "text"))):
            yield Turn(role=role, text=text, key=key_of(line, place), time=time)
        elif block.get("type") == "tool_use":
            call = Call(key_of(line, place), text_at(block, "name"), block.get("input"), time)
            yield from map(unanswered, waiting.add(text_at(block, "id"), call))


def _prompt_or_results(record: Json, line: str, waiting: Waiting) -> Iterator[Turn]:
    time = time_at(record, "timestamp")
    for place, block in enumerate(objects_at(record, "message", "content")):
        if block.get("type") == "tool_result":
            call = waiting.take(text_at(block, "tool_use_id")) or Call(key_of(line, place), "", None, time)
            yield from turns_for(call, block, record)
    for role, text in parts_of(record):
        if role in ("human", "plan") and record.get("type") == "user":
            yield from map(unanswered, waiting.give_up())
        yield Turn(role=role, text=clip(text), key=key_of(line, role), time=time)
