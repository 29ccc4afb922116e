"""Pairs each call of a tool with its result, which a log holds some lines further on."""

import datetime
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from kb.sources.chats.conversation import Option, Question, Turn
from kb.sources.chats.values import Json, clip, list_at, objects_at, text_at

_MAIN_ARGUMENTS = ("command", "cmd", "file_path", "notebook_path", "query", "pattern", "url", "path", "skill", "prompt")
_CALL_LETTERS = 4_000
MOST_WAITING = 100


class Call(NamedTuple):
    key: str
    tool: str
    # An object, or the text that a free-form tool takes.
    arguments: Any
    time: datetime.datetime | None

    def turn(self, result: str = "") -> Turn:
        call = clip(_main_argument(self.arguments), _CALL_LETTERS)
        return Turn(role="tool", text=clip(result), key=self.key, time=self.time, tool=self.tool, call=call)


class Waiting:
    """The calls whose results have not come yet."""

    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    def add(self, name: str, call: Call) -> Iterator[Call]:
        """Yields any call that has to make room for it."""
        if name in self._calls:
            yield self._calls.pop(name)
        elif len(self._calls) >= MOST_WAITING:
            yield self._calls.pop(next(iter(self._calls)))
        self._calls[name] = call

    def take(self, name: str) -> Call | None:
        return self._calls.pop(name, None)

    def give_up(self) -> Iterator[Call]:
        calls, self._calls = self._calls, {}
        yield from calls.values()


def question_from(asked: Json, answers: list[str]) -> Question:
    options = tuple(
        Option(clip(text_at(option, "label")), clip(text_at(option, "description")))
        for option in objects_at(asked, "options")
    )
    return Question(
        text=clip(text_at(asked, "question")),
        topic=clip(text_at(asked, "header")),
        options=options,
        chosen=tuple(option.label for option in options if option.label in answers),
    )


def _main_argument(arguments: Any) -> str:
    if not isinstance(arguments, dict):
        return text_at(arguments)
    for name in _MAIN_ARGUMENTS:
        words = [text_at(word) for word in list_at(arguments, name)]
        if words[1:2] in (["-c"], ["-lc"], ["-Command"]):
            del words[:2]
        if text := text_at(arguments, name) or " ".join(words).strip():
            return text
    return text_at(json.dumps(arguments, ensure_ascii=False)) if arguments else ""
