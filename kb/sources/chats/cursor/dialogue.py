"""Turns what any of Cursor's layouts holds into turns: prompts, replies and calls of tools."""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kb.sources.chats.acts import is_bare_command, mcp_name, said
from kb.sources.chats.calls import Call, Waiting
from kb.sources.chats.conversation import Role, Turn
from kb.sources.chats.cursor.prompts import taken_apart
from kb.sources.chats.cursor.questions import ASKING_TOOLS, answers_to
from kb.sources.chats.lines import parse_json
from kb.sources.chats.plan_files import revised_plan
from kb.sources.chats.values import Json, clip, object_at, objects_at, text_at, time_at, value_at

# What the Build button under a plan sends, after the plan's name.
_BUILD = re.compile(r"^Implement the plan as specified, it is attached for your reference", re.MULTILINE)
_MACHINE_WRITTEN = (
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    "Execute the selected diff-tab",
    "[Previous conversation summary]",
)
_PLANNING_TOOLS = ("CreatePlan", "create_plan")
_PLAN_FILE = re.compile(r"\.plan\.md$")
# It stands for hidden reasoning. Inside a line, the word is the writer's own.
_HIDDEN = re.compile(r"^[ \t]*\[REDACTED\][ \t]*$\n?|\s*\[REDACTED\]\s*\Z", re.MULTILINE)


class Dialogue:
    def __init__(self, *, is_subagent: bool = False) -> None:
        # The latest that the conversation has shown. Most layouts give one only now and then.
        self.time: datetime.datetime | None = None
        self._is_subagent = is_subagent
        self._uses_wrappers = False
        self._plan = ""

    def sent(self, message: str) -> Iterator[Turn]:
        """A message in the user's name as the model got it, with its wrappers."""
        prompt = taken_apart(message)
        self.time = prompt.time or self.time
        self._uses_wrappers |= prompt.is_wrapped
        yield from said("injected", prompt.context, self.time)
        # Where typed text is wrapped, bare text comes from a button.
        yield from self.prompt(prompt.text, is_typed=prompt.is_wrapped or not self._uses_wrappers)

    def prompt(self, text: str, *, is_typed: bool = True, builds_plan: bool = False) -> Iterator[Turn]:
        role: Role = "human"
        builds_plan = builds_plan or bool(_BUILD.search(text))
        if self._is_subagent:
            role = "agent"
        elif builds_plan and self._plan:
            role, text, self._plan = "plan", self._plan, ""
        elif builds_plan or not is_typed or text.lstrip().startswith(_MACHINE_WRITTEN) or is_bare_command(text):
            role = "injected"
        return said(role, text, self.time)

    def reply(self, text: str) -> Iterator[Turn]:
        visible = _HIDDEN.sub("", clip(text)) if "[REDACTED]" in text else text
        return said("agent" if self._is_subagent else "assistant", visible, self.time)

    def call(self, tool: str, arguments: Any, result: Any = "") -> Iterator[Turn]:
        if tool in ASKING_TOOLS and (answers := list(answers_to(arguments, result, self.time))):
            yield from answers
        elif tool in _PLANNING_TOOLS and (plan := clip(text_at(arguments, "plan"))):
            self._plan = plan
            yield from self.reply(plan)
        else:
            self._plan = revised_plan(self._plan, arguments, _PLAN_FILE)
            yield Call("", *_with_server(tool, arguments), self.time).turn(_as_text(result))

    def messages(self, messages: Iterable[Json], look_up: Callable[[Call], Any] | None = None) -> Iterator[Turn]:
        """Of messages made of blocks. `look_up` gives the result of a call where they hold none."""
        waiting = Waiting()

        def finish(calls: Iterable[Call]) -> Iterator[Turn]:
            for call in calls:
                yield from self.call(call.tool, call.arguments, look_up(call) if look_up else "")

        for message in messages:
            role, blocks = text_at(message, "role"), _blocks_of(message)
            for block in (block for block in blocks if _kind_of(block) == "tool_result"):
                call = waiting.take(_call_id(block)) or Call("", _tool_of(block), "", None)
                yield from self.call(call.tool, call.arguments, block.get("result", block.get("content")))
            text = "\n".join(text_at(block, "text") for block in blocks if _kind_of(block) == "text")
            if text or role == "assistant":
                yield from finish(waiting.give_up())
            self.time = time_at(message, "createdAt") or time_at(message, "timestamp") or self.time
            if role == "system" or is_summary(message):
                yield from said("injected", text, self.time)
            elif role in ("user", "assistant"):
                yield from self.sent(text) if role == "user" else self.reply(text)
            for block in (block for block in blocks if _kind_of(block) in ("tool_use", "tool_call")):
                arguments = decoded(block.get("input", block.get("args")))
                yield from finish(waiting.add(_call_id(block), Call("", _tool_of(block), arguments, None)))
        yield from finish(waiting.give_up())


def is_summary(message: Json) -> bool:
    return bool(value_at(message, "providerOptions", "cursor", "isSummary"))


def decoded(value: Any) -> Any:
    """Arguments and results are often JSON inside a string."""
    return (parse_json(value) or value) if isinstance(value, str) and value.startswith("{") else value


def _blocks_of(message: Json) -> list[Json]:
    body = object_at(message, "message") or message
    return objects_at(body, "content") or [{"type": "text", "text": text_at(body, "content")}]


def _kind_of(block: Json) -> str:
    return text_at(block, "type").replace("-", "_")


def _tool_of(block: Json) -> str:
    return text_at(block, "name") or text_at(block, "toolName")


def _call_id(block: Json) -> str:
    return text_at(block, "toolCallId") or text_at(block, "tool_use_id") or text_at(block, "id")


def _with_server(tool: str, arguments: Any) -> tuple[str, Any]:
    """A call to an MCP server is wrapped in one of Cursor's own tools."""
    if "mcp" not in tool.lower() and tool != "CallDynamicTool":
        return tool, arguments
    for wrapped in (object_at(arguments), *objects_at(arguments, "tools")[:1]):
        server = text_at(wrapped, "server") or text_at(wrapped, "serverName") or text_at(wrapped, "namespace")
        if server and (name := text_at(wrapped, "toolName") or text_at(wrapped, "name")):
            return mcp_name(server, name), decoded(wrapped.get("arguments", wrapped.get("parameters")))
    return tool, arguments


def _as_text(result: Any) -> str:
    if not result or isinstance(result, str):
        return text_at(result)
    for inner in (value_at(result, name) for name in ("output", "contents", "result", "content", "text")):
        if inner:
            return _as_text(decoded(inner))
    if blocks := [text for block in objects_at(result) if (text := text_at(block, "text"))]:
        return "\n".join(blocks)
    return text_at(json.dumps(result, ensure_ascii=False))
