"""Reads the answers to Cursor's questions, which the editor keeps as data and the CLI as text."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from kb.sources.chats.acts import answer_turn
from kb.sources.chats.conversation import Option, Turn
from kb.sources.chats.values import clip, key_of, list_at, objects_at, text_at

ASKING_TOOLS = ("AskQuestion", "ask_question")

_ANSWER_LINE = re.compile(r"^Question ([^\n:]+): ", re.MULTILINE)
_SELECTED = re.compile(r"Selected option\(s\) (.*?)(?:, freeform: (.*))?", re.DOTALL)


def answers_to(arguments: Any, result: Any, time: datetime.datetime | None) -> Iterator[Turn]:
    given = _from_text(text_at(result)) if isinstance(result, str) else _from_data(result)
    for asked in objects_at(arguments, "questions"):
        picked, typed = given.get(text_at(asked, "id"), ([], ""))
        options = objects_at(asked, "options")
        chosen = [text_at(option, "label") for option in options if option.get("id") in picked]
        offered = [Option(clip(text_at(option, "label"))) for option in options]
        yield from answer_turn(text_at(asked, "prompt"), offered, chosen, typed, time)


def name_of_questions(arguments: Any) -> str:
    return key_of(*(text_at(asked, "prompt") for asked in objects_at(arguments, "questions")))


def _from_data(result: Any) -> dict[str, tuple[list[Any], str]]:
    return {
        text_at(answer, "questionId"): (list_at(answer, "selectedOptionIds"), text_at(answer, "freeformText"))
        for answer in objects_at(result, "answers") or objects_at(result, "success", "answers")
    }


def _from_text(result: str) -> dict[str, tuple[list[Any], str]]:
    pieces = _ANSWER_LINE.split(result)
    return {
        name: (selected[1].split(", "), selected[2] or "") if (selected := _SELECTED.fullmatch(text)) else ([], text)
        for name, text in zip(pieces[1::2], map(str.strip, pieces[2::2]), strict=True)
        if text != "No answer provided"
    }
