"""Reads a session's live branch."""

from collections.abc import Iterator

from kb.records.types import Problem
from kb.sources.chats.calls import MOST_WAITING, Call, Waiting
from kb.sources.chats.claude_code.branches import live_records
from kb.sources.chats.claude_code.prompts import parts_of
from kb.sources.chats.claude_code.results import turns_for, unanswered
from kb.sources.chats.conversation import Chat, Role, Turn
from kb.sources.chats.lines import read_lines
from kb.sources.chats.values import Json, clip, key_of, objects_at, text_at, time_at, value_at


def read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    live = live_records(record for _, record in read_lines(chat.path, problems))
    reader = _Reader()
    # What has been written since the first pass is left for the next run.
    for place, (is_live, (_, record)) in enumerate(zip(live, read_lines(chat.path, []), strict=False)):
        if is_live:
            if chat.is_subagent:
                record["isSidechain"] = True
            key = key_of("claude-code", text_at(record, "uuid") or f"{chat.id} {place}")
            yield from reader.reply(record, key) if record.get("type") == "assistant" else reader.other(record, key)
    yield from reader.loose_ends()


class _Reader:
    def __init__(self) -> None:
        self._waiting = Waiting()
        # A quick tool's result can be written before its call.
        self._early: dict[str, tuple[Call, Json, Json]] = {}

    def reply(self, record: Json, key: str) -> Iterator[Turn]:
        time = time_at(record, "timestamp")
        role: Role = "agent" if record.get("isSidechain") else "assistant"
        if record.get("isApiErrorMessage") or text_at(record, "message", "model") == "<synthetic>":
            role = "injected"
        content = value_at(record, "message", "content")
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects_at(content)
        for place, block in enumerate(blocks):
            if block.get("type") == "text" and (text := clip(text_at(block, "text"))):
                yield Turn(role=role, text=text, key=key_of(key, place), time=time)
            elif block.get("type") == "tool_use":
                call = Call(key_of(key, place), text_at(block, "name"), block.get("input"), time)
                if early := self._early.pop(text_at(block, "id"), None):
                    yield from turns_for(call, *early[1:])
                else:
                    yield from map(unanswered, self._waiting.add(text_at(block, "id"), call))

    def other(self, record: Json, key: str) -> Iterator[Turn]:
        time = time_at(record, "timestamp")
        for place, block in enumerate(objects_at(record, "message", "content")):
            if block.get("type") == "tool_result":
                name, unknown = text_at(block, "tool_use_id"), Call(key_of(key, place), "", None, time)
                if (call := self._waiting.take(name)) or name in self._early or len(self._early) >= MOST_WAITING:
                    yield from turns_for(call or unknown, block, record)
                else:
                    self._early[name] = (unknown, block, record)
        for role, text in parts_of(record):
            if role in ("human", "plan") and record.get("type") == "user":
                yield from self.loose_ends()
            yield Turn(role=role, text=clip(text), key=key_of(key, role), time=time)

    def loose_ends(self) -> Iterator[Turn]:
        yield from map(unanswered, self._waiting.give_up())
        for early in self._early.values():
            yield from turns_for(*early)
        self._early.clear()
