"""One conversation, redacted, and what can be learnt from it without a model."""

from collections.abc import Iterator

from msgspec.structs import replace

from kb.base.privacy import Redactor
from kb.base.text import printable, unix_lines
from kb.pipeline.chats.findings import Candidate, Discard, Reading, day_of, turn_hash
from kb.pipeline.chats.given import Given
from kb.sources.chats.choices import Choice, choices_in
from kb.sources.chats.conversation import ACTS, Chat, Option, Turn
from kb.sources.chats.project import Project
from kb.sources.chats.quotes import located
from kb.sources.chats.reading import read_turns
from kb.sources.chats.windows import Window, windows_in


class Transcript:
    """Making one reads the conversation. Only its findings stay in memory."""

    def __init__(self, chat: Chat, project: Project) -> None:
        self.chat = chat
        self.given = Given()
        self._redactor = Redactor([*map(str, project.folders), *chat.folders])
        self._turn_count = 0
        self.reading = Reading(chat=replace(chat, title=self.clean(chat.title)))
        for choice in choices_in(self._noted_turns()):
            self._weigh(choice)
        self.reading.served = list(self.given.record_ids)

    def windows(self, letters: int) -> Iterator[Window]:
        """Reads it a second time. A turn that has come since the first waits for the next ingest."""
        return windows_in(map(self._redacted, self._turns_read_before()), letters)

    def clean(self, text: str) -> str:
        return self._redactor.redact(printable(unix_lines(text)))

    def _noted_turns(self) -> Iterator[Turn]:
        for turn in read_turns(self.chat, self.reading.problems):
            self._turn_count += 1
            self.given.see(turn)
            if turn.role in ACTS:
                self.reading.acts.append(turn_hash(turn))
            yield self._redacted(turn)

    def _turns_read_before(self) -> Iterator[Turn]:
        return (turn for _, turn in zip(range(self._turn_count), read_turns(self.chat, []), strict=False))

    def _redacted(self, turn: Turn) -> Turn:
        """Only what a person and the agent said to each other goes any further."""
        if turn.role not in (*ACTS, "assistant"):
            return replace(turn, text="", call="")
        if question := turn.question:
            options = tuple(Option(self.clean(one.label), self.clean(one.description)) for one in question.options)
            text, topic, *chosen = map(self.clean, (question.text, question.topic, *question.chosen))
            question = replace(question, text=text, topic=topic, options=options, chosen=tuple(chosen))
        return replace(turn, text=self.clean(turn.text), question=question)

    def _weigh(self, choice: Choice) -> None:
        turn, offer = choice.turn, choice.offer
        if not _stands_in(turn, choice.quote) or (offer and not _stands_in(offer.turn, offer.quote)):
            self.reading.discards.append(Discard("decision", choice.title, "quote"))
        elif self.given.holds(offer.quote if offer else choice.quote, turn, is_the_persons=not offer):
            self.reading.discards.append(Discard("decision", choice.title, "served"))
        else:
            self.reading.choices.append(
                Candidate(
                    kind="decision",
                    basis=choice.basis,
                    title=choice.title,
                    statement=choice.decision,
                    why=choice.why,
                    rejected=choice.rejected,
                    quote=choice.quote,
                    offer=offer.quote if offer else "",
                    turn=turn_hash(turn),
                    date=day_of(turn, self.chat),
                    confidence=choice.confidence,
                )
            )


def words_of(turn: Turn) -> list[str]:
    """What can be quoted of a turn. An option that was not picked cannot."""
    if not (question := turn.question):
        return [turn.text]
    picked = (option for option in question.options if option.label in question.chosen)
    return [turn.text, *(f"{option.label}: {option.description}" for option in picked), question.text]


def _stands_in(turn: Turn, quote: str) -> bool:
    return any(quote in text or located(quote, text, 0) for text in words_of(turn))
