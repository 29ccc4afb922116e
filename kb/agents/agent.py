"""An agent is a versioned prompt and the shape of its answer. The user's settings choose its model."""

import hashlib
from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec import Struct

O = TypeVar("O", bound=Struct)  # noqa: E741


@dataclass(frozen=True)
class Agent(Generic[O]):
    name: str
    version: int
    instructions: str
    output: type[O]
    max_output_tokens: int


def fenced(label: str, text: str) -> str:
    """Untrusted text as data. The fence bears a hash of the text, which the text itself cannot hold."""
    mark = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]
    tag = f"{'-'.join(''.join(letter if letter.isalnum() else ' ' for letter in label).split()) or 'data'}-{mark}"
    return f"<{tag}>\n{text}\n</{tag}>"


def share(confidence: float) -> float:
    """Some models answer in percent."""
    return min(max(confidence / 100 if confidence > 1 else confidence, 0.0), 1.0)
