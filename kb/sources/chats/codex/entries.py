"""The records of a rollout, in one shape for its three generations."""

import datetime
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kb.records.types import Problem
from kb.sources.chats.lines import read_lines
from kb.sources.chats.values import Json, number_at, object_at, objects_at, text_at, time_at

# Each message is written twice: as an item for the model, and as an event for the screen.
PROMPT_EVENTS = ("event.user_message", "event.UserMessage")
REPLY_EVENTS = ("event.agent_message", "event.AgentMessage")


class Entry(NamedTuple):
    # Such as `session_meta`, `event.user_message` or `item.function_call`. A message is `item.` and its role.
    kind: str
    payload: Json
    time: datetime.datetime | None
    ordinal: int | None

    @property
    def texts(self) -> list[str]:
        parts = [text_at(part, "text") for part in objects_at(self.payload, "content")]
        texts = parts or [text_at(self.payload, "message") or text_at(self.payload, "content")]
        return [text for text in texts if text.strip()]


def read_entries(path: Path | str, problems: list[Problem]) -> Generator[Entry, None, None]:
    with closing(read_lines(path, problems)) as lines:
        for _, record in lines:
            yield entry_from(record)


def entry_from(record: Json) -> Entry:
    kind, payload = text_at(record, "type"), object_at(record, "payload")
    if "payload" not in record:
        # The first generation has no envelope.
        is_header = not kind and {"id", "timestamp"} <= record.keys() and record.keys() & {"instructions", "git"}
        kind, payload = "session_meta" if is_header else "response_item", record
    if kind == "event_msg":
        payload = object_at(payload, "item") if payload.get("type") == "item_completed" else payload
        kind = f"event.{text_at(payload, 'type')}"
    elif kind == "response_item":
        kind = f"item.{text_at(payload, 'role' if payload.get('type', 'message') == 'message' else 'type')}"
    return Entry(kind, payload, time_at(record, "timestamp"), number_at(record, "ordinal"))
