"""Cuts a conversation into the stretches that a model reads. Each is built on what a person did."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kb.sources.chats.blocks import blocks_in
from kb.sources.chats.conversation import ACTS, Role, Turn
from kb.sources.chats.syntax import artifacts_in

LONGEST_PAUSE = datetime.timedelta(minutes=30)

_SPEAKERS = {"human": "PERSON", "answer": "PERSON", "plan": "PLAN THAT THE PERSON APPROVED", "assistant": "ASSISTANT"}
_GAP = "\n[…]\n"
_ERRORS_SHOWN = 2
# Of a window's letters, one in this many may go to the replies between two acts, or to one part of a long act.
_SHARES = 4
_FEWEST_LETTERS_TO_HALVE = 400


@dataclass(frozen=True)
class Passage:
    """A turn, or a part of one, as a model is shown it."""

    turn: Turn
    text: str

    @property
    def role(self) -> Role:
        return self.turn.role

    @property
    def is_act(self) -> bool:
        return self.role in ACTS

    def __str__(self) -> str:
        return f"{_SPEAKERS[self.role]}: {self.text}"


@dataclass(frozen=True)
class Window:
    passages: tuple[Passage, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(map(str, self.passages))

    @property
    def acts(self) -> list[Passage]:
        return [passage for passage in self.passages if passage.is_act]

    def halves(self) -> list["Window"]:
        """Two smaller windows, for a model that failed on this one, or none if it cannot be divided."""
        starts = [place for place, passage in enumerate(self.passages) if passage.is_act]
        if len(starts) > 1:
            middle = starts[len(starts) // 2]
            lead = middle if self.passages[middle - 1].is_act else middle - 1
            return [Window(self.passages[:middle]), Window(self.passages[lead:])]
        place = max(range(len(self.passages)), key=lambda at: len(self.passages[at].text))
        longest, before, after = self.passages[place], self.passages[:place], self.passages[place + 1 :]
        if len(longest.text) < _FEWEST_LETTERS_TO_HALVE:
            return []
        first, *rest = _parts(longest.text, len(longest.text) * 3 // 5)
        return [Window((*before, replace(longest, text=text), *after)) for text in (first, " ".join(rest))]


def windows_in(turns: Iterable[Turn], letters: int) -> Iterator[Window]:
    """They fill from the start, so a conversation that goes on changes only its last window."""
    passages: list[Passage] = []
    lead: list[Passage] = []
    last_time = None
    for act, replies in _exchanges(turns, letters // _SHARES):
        time = act.turn.time
        paused = bool(time and last_time and time - last_time > LONGEST_PAUSE)
        if passages and (paused or len(Window((*passages, act, *replies)).text) > letters):
            yield Window(tuple(passages))
            passages = []
        # A "yes" means nothing without the reply that it answers.
        passages += [*(() if passages else lead), act, *replies]
        lead, last_time = replies[-1:], (replies[-1].turn.time if replies else None) or time
    if passages:
        yield Window(tuple(passages))


def _exchanges(turns: Iterable[Turn], letters: int) -> Iterator[tuple[Passage, list[Passage]]]:
    """Each act with the last of the replies to it. The earlier ones mostly say what the agent is about to try."""
    act: Passage | None = None
    replies: list[Passage] = []
    for turn in turns:
        if turn.role == "assistant" and act and (text := _shown(turn.text)):
            replies.append(Passage(turn, _both_ends(text, letters)))
            while len(replies) > 1 and sum(len(reply.text) for reply in replies) > letters:
                del replies[0]
        elif turn.role in ACTS:
            for text in _texts_of(turn, letters):
                if act:
                    yield act, replies
                act, replies = Passage(turn, text), []
    if act:
        yield act, replies


def _texts_of(act: Turn, letters: int) -> list[str]:
    """All that a person typed is read. Of a plan, which the model wrote, its two ends are enough."""
    if question := act.question:
        options = "; ".join(": ".join(filter(None, [one.label, one.description])) for one in question.options)
        asked = _both_ends(f"{question.text} Options: {options}", letters // 2)
        return [f"[asked: {asked}]\n{part}" for part in _parts(act.text, letters)]
    text = _shown(act.text)
    return [_both_ends(text, letters)] if act.role == "plan" else _parts(text, letters)


def _shown(text: str) -> str:
    """Pasted code and logs give way to a mark, and to the errors in them."""
    lines = []
    for block in blocks_in(text):
        if block.kind == "prose":
            lines.append(block.text)
        else:
            errors = [found.text for found in artifacts_in(block.text) if found.kind == "error"]
            lines += [block.marker, *errors[:_ERRORS_SHOWN]]
    return "\n".join(lines).strip()


def _parts(text: str, letters: int) -> list[str]:
    parts = []
    while len(text) > letters:
        ends = (text.rfind(mark, letters // 2, letters) for mark in ("\n\n", "\n", ". ", " "))
        end = next((end + 1 for end in ends if end > 0), letters)
        parts.append(text[:end].strip())
        text = text[end:]
    return [part for part in (*parts, text.strip()) if part]


def _both_ends(text: str, letters: int) -> str:
    if len(text) <= letters:
        return text
    half = (letters - len(_GAP)) // 2
    return f"{text[:half].rsplit(' ', 1)[0]}{_GAP}{text[-half:].split(' ', 1)[-1]}"
