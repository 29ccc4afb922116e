"""What every protocol is asked, and what it gives back."""

from dataclasses import dataclass
from itertools import cycle
from typing import Any, Protocol

from kb.agents.outcome import Failed
from kb.agents.schema import Schema


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    # The user's and the model's, in turn.
    turns: tuple[str, ...]
    schema: Schema
    max_tokens: int
    context: int

    @property
    def messages(self) -> list[Any]:
        return [{"role": role, "content": text} for role, text in zip(cycle(("user", "assistant")), self.turns)]


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int | None
    output_tokens: int | None
    # What the server itself says is wrong with it.
    flaw: Failed | None = None
    # The model thought before it answered, which takes from the same limit.
    reasoned: bool = False


class Provider(Protocol):
    def send(self, request: Request) -> Reply:
        """One request, with no retry. Raises Failed where no reply came."""


def cut_off() -> Failed:
    advice = "One that reasons at length needs more `kb config model_reasoning_tokens`."
    return Failed("cut-off", f"The model's reply was cut off. {advice}")


def refused() -> Failed:
    return Failed("refused", "The model refused to answer.")
