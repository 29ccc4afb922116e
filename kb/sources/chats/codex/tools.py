"""A tool's call and its result. One tool asks the person something, so its result is the person's own act."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from kb.sources.chats.calls import Call, question_from
from kb.sources.chats.conversation import Turn
from kb.sources.chats.lines import parse_json
from kb.sources.chats.values import Json, clip, key_of, list_at, objects_at, text_at

_MCP_TOOL = re.compile(r"\bmcp__\w+")
_COMMAND = re.compile(r"""\bcmd["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)
_NOTE = "user_note: "
_OTHER = "None of the above"


def call_from(payload: Json, key: str, time: datetime.datetime | None) -> Call:
    name = text_at(payload, "name") or text_at(payload, "type").removesuffix("_call")
    if namespace := text_at(payload, "namespace"):
        name = f"{namespace.rstrip('_')}__{name.lstrip('_')}"
    written = text_at(payload, "arguments")
    arguments = parse_json(written) or payload.get("arguments") or payload.get("input") or payload.get("action")
    if name == "exec" and (script := text_at(arguments)):
        # A script that calls the other tools.
        name = " ".join([name, *dict.fromkeys(_MCP_TOOL.findall(script))])
        commands = [text_at(parse_json(f'"{body}"')) or body for _, body in _COMMAND.findall(script)]
        arguments = "\n".join(commands) or script
    return Call(key, name, arguments, time)


def turns_for(call: Call, output: Any, time: datetime.datetime | None) -> Iterator[Turn]:
    text = text_at(output) or "\n".join(filter(None, (text_at(part, "text") for part in objects_at(output))))
    inner = parse_json(text) if text.startswith("{") else output
    answers = list(_answers(call, inner, time)) if call.tool.endswith("request_user_input") else []
    yield from answers or [call.turn(text_at(inner, "output") or text or text_at(inner, "content"))]


def _answers(call: Call, reply: Any, time: datetime.datetime | None) -> Iterator[Turn]:
    for place, asked in enumerate(objects_at(call.arguments, "questions")):
        given = [text_at(one).strip() for one in list_at(reply, "answers", text_at(asked, "id"), "answers")]
        notes = [one.removeprefix(_NOTE) for one in given if one.startswith(_NOTE)]
        picked = [one for one in given if not one.startswith(_NOTE) and not (notes and one == _OTHER)]
        if text := clip("\n".join([", ".join(picked), *notes])):
            question = question_from(asked, picked)
            yield Turn(role="answer", text=text, key=key_of(call.key, place), time=time, question=question)
