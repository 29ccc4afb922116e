"""Turns the events of a Copilot agent into turns."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from kb.sources.chats.acts import NOT_ANSWERED, answer_turn, is_bare_command, mcp_name, said
from kb.sources.chats.calls import Call, Waiting
from kb.sources.chats.conversation import Option, Role, Turn
from kb.sources.chats.lines import parse_json
from kb.sources.chats.plan_files import revised_plan
from kb.sources.chats.values import Json, clip, key_of, list_at, object_at, objects_at, text_at, time_at, value_at

_MACHINE_WRITTEN = re.compile(
    r"\s*(?:<(?:skill-context|system[_-]notification|system[_-]reminder|reminder)\b|\[Terminal [\w-]+ notification"
    r'|@agent (?:Try Again|Continue)\b(?::\s*".*)?\s*$|You have not yet marked the task as complete)'
)
_ANSWER = re.compile(r"User (?:selected|responded):\s*(.*)", re.DOTALL)
_PLAN_FILE = re.compile(r"session-state[/\\][^/\\]+[/\\]plan\.md$")
_INJECTED = {
    "system.message": "content",
    "system.notification": "content",
    "skill.invoked": "content",
    "session.compaction_complete": "summaryContent",
}
_BRIEFS_REMEMBERED = 20


def role_of_prompt(event: Json) -> Role:
    source, text = text_at(event, "data", "source"), text_at(event, "data", "content")
    if _is_subagents(event) or source.startswith("agent-"):
        return "agent"
    is_marked = source not in ("", "user") or value_at(event, "data", "isAutopilotContinuation")
    return "injected" if is_marked or _MACHINE_WRITTEN.match(text) or is_bare_command(text) else "human"


def turns_of(events: Iterable[tuple[int, Json]], session: str) -> Iterator[Turn]:
    reader = _Reader()
    for number, event in events:
        # A session that goes on in another client is copied, with the same ids and times.
        name, time = text_at(event, "id"), time_at(event, "timestamp")
        yield from reader.take(event, key_of("copilot", name, time) if name and time else key_of(session, number))
    yield from reader.unfinished()


class _Reader:
    def __init__(self) -> None:
        self._waiting = Waiting()
        self._plan = ""
        # The extension logs what an agent tells its sub-agent as a message of the user, with no mark.
        self._briefs: deque[str] = deque(maxlen=_BRIEFS_REMEMBERED)

    def take(self, event: Json, key: str) -> Iterator[Turn]:
        kind, data, time = text_at(event, "type"), object_at(event, "data"), time_at(event, "timestamp")
        if kind == "user.message":
            text = text_at(data, "content")
            role = "agent" if key_of(text) in self._briefs else role_of_prompt(event)
            yield from said(role, text, time, key)
        elif kind == "assistant.message":
            yield from said("agent" if _is_subagents(event) else "assistant", text_at(data, "content"), time, key)
            for request in objects_at(data, "toolRequests"):
                yield from self._start(request, event, key)
        elif kind in ("tool.execution_start", "tool.user_requested"):
            yield from self._start(data, event, key)
        elif kind == "tool.execution_complete":
            call = self._waiting.take(text_at(data, "toolCallId")) or Call(key, text_at(data, "toolName"), "", time)
            yield from self._finish(call, event)
        elif kind in _INJECTED:
            yield from said("injected", text_at(data, _INJECTED[kind]), time, key)
        elif kind in ("abort", "session.resume"):
            yield from self.unfinished()

    def unfinished(self) -> Iterator[Turn]:
        for call in self._waiting.give_up():
            yield from self._finish(call, {})

    def _start(self, data: Json, event: Json, key: str) -> Iterator[Turn]:
        """A call is named twice: when it is asked for, and when it starts."""
        name, tool = text_at(data, "toolCallId"), text_at(data, "toolName") or text_at(data, "name")
        if server := text_at(data, "mcpServerName"):
            tool = mcp_name(server, text_at(data, "mcpToolName") or tool.removeprefix(f"{server}-"))
        arguments = data.get("arguments")
        if isinstance(arguments, str):
            arguments = parse_json(arguments) or arguments
        if tool == "runSubagent":
            self._briefs.append(key_of(text_at(arguments, "prompt")))
        earlier = self._waiting.take(name)
        call = Call(earlier.key if earlier else key_of(key, name), tool, arguments, time_at(event, "timestamp"))
        yield from (crowded_out.turn() for crowded_out in self._waiting.add(name, call))

    def _finish(self, call: Call, event: Json) -> Iterator[Turn]:
        result, time = _result_of(object_at(event, "data")), time_at(event, "timestamp") or call.time
        answer = _ANSWER.match(result) if call.tool == "ask_user" else None
        if answer and not answer[1].startswith(NOT_ANSWERED):
            options, reply = _options_of(call.arguments), clip(answer[1])
            chosen = [option.label for option in options if reply == option.label]
            asked = text_at(call.arguments, "question") or text_at(call.arguments, "message")
            yield from answer_turn(
                asked, options, chosen, "" if chosen else reply, time, key=key_of(call.key, "answer")
            )
        elif call.tool == "exit_plan_mode":
            role: Role = "plan" if result.startswith("Plan approved") else "assistant"
            yield from said(role, self._plan or text_at(call.arguments, "summary"), time, key_of(call.key, role))
            self._plan = "" if role == "plan" else self._plan
        else:
            self._plan = revised_plan(self._plan, call.arguments, _PLAN_FILE)
            yield call.turn(result)


def _is_subagents(event: Json) -> bool:
    return bool(event.get("agentId") or value_at(event, "data", "parentToolCallId"))


def _result_of(data: Json) -> str:
    places = (("result",), ("result", "content"), ("result", "text_result_for_llm"), ("error", "message"))
    return next(filter(None, (text_at(data, *place) for place in places)), "")


def _options_of(arguments: object) -> list[Option]:
    """They are a plain list, or those of a form that has one field."""
    fields = list(object_at(arguments, "requestedSchema", "properties").values())
    labels = list_at(arguments, "choices") or (list_at(fields[0], "enum") if len(fields) == 1 else [])
    return [Option(clip(text_at(label))) for label in labels]
