"""Makes the turns that Copilot's and Cursor's readers have in common. Each is left out where it has no text."""

import datetime
import re
from collections.abc import Iterator, Sequence

from kb.sources.chats.conversation import Option, Question, Role, Turn
from kb.sources.chats.values import clip

# How the answer begins that Copilot gives in the place of a person who is away.
NOT_ANSWERED = "The user is not available to respond"

_BARE_COMMAND = re.compile(r"\s*(?:@\w+\s+)?/[\w:.-]+\s*")


def said(role: Role, text: str, time: datetime.datetime | None, key: str = "") -> Iterator[Turn]:
    if text := clip(text):
        yield Turn(role=role, text=text, key=key, time=time)


def answer_turn(
    asked: str,
    options: Sequence[Option],
    chosen: Sequence[str],
    typed: str,
    time: datetime.datetime | None,
    *,
    topic: str = "",
    key: str = "",
) -> Iterator[Turn]:
    labels = tuple(map(clip, chosen))
    if text := clip(f"{', '.join(labels)}\n{typed}"):
        question = Question(text=clip(asked), topic=clip(topic), options=tuple(options), chosen=labels)
        yield Turn(role="answer", text=text, key=key, time=time, question=question)


def is_bare_command(text: str) -> bool:
    return bool(_BARE_COMMAND.fullmatch(text))


def mcp_name(server: str, tool: str) -> str:
    return f"mcp__{server}__{tool}"
