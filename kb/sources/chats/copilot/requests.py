"""Turns the requests of a VS Code session, and the parts of their responses, into turns."""

import datetime
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from kb.sources.chats.acts import NOT_ANSWERED, answer_turn, is_bare_command, mcp_name, said
from kb.sources.chats.calls import Call
from kb.sources.chats.conversation import TURN_LETTERS, Option, Turn
from kb.sources.chats.copilot.replay import Exchange
from kb.sources.chats.lines import parse_json
from kb.sources.chats.values import Json, clip, key_of, list_at, object_at, objects_at, text_at, time_at, value_at

_APART = ("toolInvocationSerialized", "questionCarousel", "planReview")
_PROSE = (None, "markdownContent", "markdownVuln")
# What an edit leaves behind in the text.
_EMPTY_FENCE = re.compile(r"^(`{3,})[\w+#-]*\s*^\1`*[ \t]*$\n?|^(`{3,}).*?^\2`*[ \t]*$", re.MULTILINE | re.DOTALL)
# What the button under the Plan agent's reply sends.
_HAND_OFF = "start implementation"
_PLAN = re.compile(r"^#+ Plan\b.*", re.MULTILINE | re.DOTALL)
_UUID_LETTERS = 36


def turns_of(exchanges: Iterable[Exchange]) -> Iterator[Turn]:
    plan = ""
    for request, parts in exchanges:
        if _is_undone(request):
            continue
        time, prompt = time_at(request, "timestamp"), prompt_of(request)
        # An export and a copy keep the id. The first versions only numbered their requests.
        key = key_of("copilot", name) if len(name := text_at(request, "requestId")) >= _UUID_LETTERS else ""
        if plan and prompt.strip().lower() == _HAND_OFF:
            yield from said("plan", plan, time, key)
        else:
            yield from said("human" if _is_typed(request, prompt) else "injected", prompt, time, key)
        plan = ""
        is_planning = text_at(request, "modeInfo", "modeInstructions", "name") == "Plan"
        for turn in _response(parts, time):
            if turn.role == "assistant" and "# Plan" in turn.text and (heading := _PLAN.search(turn.text)):
                plan = heading[0]
            elif turn.role == "assistant" and is_planning:
                plan = max(plan, turn.text, key=len)
            yield turn


def prompt_of(request: Json) -> str:
    parts = (text_at(part, "text") for part in objects_at(request, "message", "parts"))
    return text_at(request, "message") or text_at(request, "message", "text") or "".join(parts)


def _is_undone(request: Json) -> bool:
    """A restored checkpoint only marks what came after it. That is removed when the next prompt is sent."""
    mark = request.get("shouldBeRemovedOnSend")
    return not value_at(mark, "afterUndoStop") if mark else bool(request.get("isHidden"))


def _is_typed(request: Json, prompt: str) -> bool:
    marks = ("confirmation", "isSystemInitiated", "hiddenFromTranscript")
    return not any(map(request.get, marks)) and not is_bare_command(prompt)


def _response(parts: Iterable[Json], time: datetime.datetime | None) -> Iterator[Turn]:
    for stands_apart, run in groupby(parts, lambda part: part.get("kind") in _APART):
        if not stands_apart:
            yield from said("assistant", _prose(run), time)
            continue
        for part in run:
            if part["kind"] == "questionCarousel":
                yield from _answers(part, time)
            elif part["kind"] == "planReview":
                yield from _review(part, time)
            else:
                yield _tool(part, time)


def _prose(parts: Iterable[Json]) -> str:
    text = ""
    for part in parts:
        if len(text) > TURN_LETTERS:
            break
        if part.get("kind") == "inlineReference":
            text += f"`{name}`" if (name := _name_of(part)) else ""
        elif part.get("kind") in _PROSE:
            text += text_at(part, "value") or text_at(part, "content", "value")
    return _EMPTY_FENCE.sub(lambda block: "" if block[1] else block[0], text) if "```" in text else text


def _name_of(part: Json) -> str:
    target = object_at(part, "inlineReference")
    path = text_at(target, "path") or text_at(target, "uri", "path")
    return text_at(part, "name") or text_at(target, "name") or path.rstrip("/").rpartition("/")[2]


def _tool(part: Json, time: datetime.datetime | None) -> Turn:
    details, name = object_at(part, "toolSpecificData"), text_at(part, "toolId")
    if text_at(part, "source", "type") == "mcp":
        server = text_at(part, "source", "label") or text_at(part, "source", "serverLabel")
        name = mcp_name(server, name.removeprefix("mcp_").removeprefix(f"{server}_"))
    written = text_at(part, "resultDetails", "input") or text_at(details, "input")
    arguments = (
        text_at(details, "commandLine", "userEdited")
        or text_at(details, "commandLine", "original")
        or text_at(details, "command")
        or text_at(details, "prompt")
        or details.get("rawInput")
        or (written and (parse_json(written) or written))
        or _markdown(part.get("invocationMessage"))
    )
    outputs = (item for item in objects_at(part, "resultDetails", "output") if item.get("isText") is not False)
    result = (
        text_at(details, "terminalCommandOutput", "text")
        or text_at(details, "output")
        or text_at(details, "result")
        or text_at(part, "resultDetails", "output")
        or "\n".join(text_at(item, "value") for item in outputs)
        or _markdown(part.get("pastTenseMessage"))
    )
    return Call("", name, arguments, time).turn(result)


def _answers(carousel: Json, time: datetime.datetime | None) -> Iterator[Turn]:
    # Until it is sent, `data` may hold the defaults.
    for asked in objects_at(carousel, "questions") if carousel.get("isUsed") is not False else ():
        given = value_at(carousel, "data", text_at(asked, "id"))
        picked = [value_at(given, "selectedValue"), *list_at(given, "selectedValues"), *list_at(given), given]
        options = objects_at(asked, "options")
        chosen = [text_at(one, "label") for one in options if one.get("value", one.get("id", "")) in picked]
        typed = text_at(given, "freeformValue") or ("" if chosen else text_at(given))
        if not typed.startswith(NOT_ANSWERED):
            title, message = text_at(asked, "title"), _markdown(asked.get("message"))
            topic = title if message not in ("", title) else ""
            offered = [Option(clip(text_at(one, "label"))) for one in options]
            yield from answer_turn(message or title, offered, chosen, typed, time, topic=topic)


def _review(review: Json, time: datetime.datetime | None) -> Iterator[Turn]:
    feedback = text_at(review, "data", "feedback")
    # Feedback alone is sent as not rejected, with no action.
    is_approved = value_at(review, "data", "rejected") is False and (text_at(review, "data", "action") or not feedback)
    yield from said("plan" if is_approved else "assistant", _markdown(review.get("content")), time)
    yield from answer_turn(text_at(review, "title"), [], [], feedback, time)


def _markdown(value: Any) -> str:
    return text_at(value) or text_at(value, "value")
