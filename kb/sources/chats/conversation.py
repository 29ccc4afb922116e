"""A conversation, in the one shape that every tool's layout is read into."""

import datetime
from typing import Literal

from msgspec import Struct

Tool = Literal["claude-code", "codex", "copilot", "cursor"]
Role = Literal[
    # What a person typed, and nothing else.
    "human",
    # A person's answer to one question that came with options. Without a `question`, it is what they typed
    # on refusing to let `tool` run.
    "answer",
    # A plan that the model wrote and a person approved. One that was refused, or never answered, is `assistant`.
    "plan",
    "assistant",
    # A tool's call together with its result.
    "tool",
    # What the program put in the person's mouth: instructions, reminders, summaries, notices.
    "injected",
    # A prompt that one agent wrote for another, and a sub-agent's replies.
    "agent",
]
# The roles in which a person acts. Nothing is a decision without one of them.
ACTS = ("human", "answer", "plan")
# No turn is longer. A reader cuts what is over, so that memory stays bounded.
TURN_LETTERS = 40_000


class Option(Struct, frozen=True):
    label: str
    description: str = ""


class Question(Struct, kw_only=True, frozen=True):
    text: str
    # The short name that the tool shows above it.
    topic: str = ""
    options: tuple[Option, ...] = ()
    # The labels that were picked. There are none where the person typed an answer of their own.
    chosen: tuple[str, ...] = ()


class Turn(Struct, kw_only=True, frozen=True, omit_defaults=True):
    role: Role
    # Of an `answer`, what was picked or typed. Of a `tool`, its result.
    text: str
    # Stays the same as the conversation grows, and in a fork or a copy of it. Other turns, anywhere, have other keys.
    key: str
    time: datetime.datetime | None = None
    question: Question | None = None
    # Of a `tool`: its name, with its MCP server if it has one, and its command or main argument.
    tool: str = ""
    call: str = ""


class Chat(Struct, kw_only=True, frozen=True):
    """One conversation, known without reading all of it."""

    tool: Tool
    # The tool's own, where it has one. Two layouts that hold one conversation give the same id.
    id: str
    layout: str
    path: str
    # Changes whenever the conversation may have.
    version: str
    # The working directories that it records.
    folders: tuple[str, ...] = ()
    title: str = ""
    started: datetime.datetime | None = None
    is_subagent: bool = False
