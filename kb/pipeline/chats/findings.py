"""What was found in a conversation, and what was left out."""

import datetime
import hashlib
import re
from typing import Literal

from msgspec import Struct

from kb.records.types import CHAT, Problem, Source
from kb.records.vocabulary import PageKind
from kb.sources.chats.conversation import Chat, Turn

AGREED_LETTERS = 160
_LONGEST_ID = 80

Outcome = Literal["kept", "dropped", "repeat", "unfinished"]
Reason = Literal["quote", "unsupported", "unaccepted", "served", "passing"]
REASONS: dict[Reason, str] = {
    "quote": "its quote is not in the conversation",
    "unsupported": "its title is not what was said",
    "unaccepted": "nobody accepted it",
    "served": "it repeats what the agent was given",
    "passing": "it is passing or doubtful",
}


class Candidate(Struct, kw_only=True, frozen=True, omit_defaults=True):
    kind: PageKind
    basis: Literal["answer", "plan", "typed", "model"]
    title: str
    statement: str
    why: str = ""
    rejected: tuple[str, ...] = ()
    solution: str = ""
    quote: str
    # The person's words, where the quote is the agent's. And the agent's, where the quote only takes them up.
    agreed: str = ""
    offer: str = ""
    # The hash of the turn in which the person made or accepted it.
    turn: str
    date: datetime.date | None
    confidence: float


class Discard(Struct, frozen=True):
    kind: PageKind
    title: str
    reason: Reason


class Verdict(Struct, kw_only=True, omit_defaults=True):
    """What became of one window."""

    # The hash of its first act.
    turn: str
    time: datetime.datetime | None
    # The start of the person's words.
    excerpt: str
    outcome: Outcome
    reason: str = ""
    topics: tuple[str, ...] = ()
    # Whether the excerpt is all that the person said, and is clear without the replies.
    stands_alone: bool = False
    candidates: list[Candidate] = []
    discards: list[Discard] = []


class Reading(Struct, kw_only=True):
    chat: Chat
    # The models and prompts that read it. Empty if none did.
    recipe: str = ""
    # The hashes of the person's turns on the live branch.
    acts: list[str] = []
    # Those of an earlier reading that a rewind has undone since.
    rewound: list[str] = []
    # The ids that kb gave the agent in this conversation.
    served: list[str] = []
    # These two come from the conversation's structure.
    choices: list[Candidate] = []
    discards: list[Discard] = []
    verdicts: list[Verdict] = []
    problems: list[Problem] = []

    @property
    def is_finished(self) -> bool:
        return all(verdict.outcome != "unfinished" for verdict in self.verdicts)

    @property
    def candidates(self) -> list[Candidate]:
        """Where both found a decision in one turn, an answer or a plan beats the model, and the model a phrase."""
        modelled = [candidate for verdict in self.verdicts for candidate in verdict.candidates]
        explicit = {choice.turn for choice in self.choices if choice.basis != "typed"}
        modelled = [one for one in modelled if not (one.kind == "decision" and one.turn in explicit)]
        covered = {one.turn for one in modelled if one.kind != "problem"} - explicit
        return [*(choice for choice in self.choices if choice.turn not in covered), *modelled]

    def follow(self, earlier: "Reading") -> None:
        """A rewind shows only once another turn has taken the place. An older copy merely lacks the last ones."""
        went_on = not self.problems and not set(self.acts) <= set(earlier.acts)
        self.rewound = sorted({*earlier.rewound, *(earlier.acts if went_on else ())} - set(self.acts))

    @property
    def all_discards(self) -> list[Discard]:
        return [*self.discards, *(discard for verdict in self.verdicts for discard in verdict.discards)]


def turn_hash(turn: Turn) -> str:
    return digest(turn.key)


def day_of(turn: Turn, chat: Chat) -> datetime.date | None:
    return time.date() if (time := turn.time or chat.started) else None


def source_path(chat: Chat) -> str:
    """An id that is not a plain one came from a file's name, which may be private."""
    is_plain = re.fullmatch(r"[\w.-]+", chat.id, re.ASCII) and len(chat.id) <= _LONGEST_ID
    return f"{CHAT}{chat.tool}/{chat.id if is_plain else digest(chat.id)}"


def source_of(path: str, quote: str | None, date: datetime.date | None, agreed: str = "") -> Source:
    tool, _, conversation = path.removeprefix(CHAT).partition("/")
    return Source(path=path, quote=quote, agreed=agreed or None, tool=tool, conversation=conversation, date=date)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]
