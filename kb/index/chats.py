"""The index of the words in a project's conversations. It holds only redacted text."""

import datetime
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar

import tantivy
from msgspec import Struct

from kb.base.errors import Unreadable
from kb.base.locks import taking_turns
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.fresh import mending
from kb.index.lexical import STATE, WordIndex, open_if_sound
from kb.index.terms import indexable
from kb.index.writing import commit, key_of, new_document, writer_for
from kb.records.types import Problem
from kb.sources.chats.conversation import ACTS, Chat, Role, Turn
from kb.sources.chats.layout import Project, problem_with
from kb.sources.chats.reading import read_turns

if TYPE_CHECKING:
    from kb.base.privacy import Redactor

T = TypeVar("T")

# Raise this when the turns that a reader gives, the redaction or the terms change.
_VERSION = 1
# The output of tools is most of a transcript, and would bury what was said.
_ROLES = (*ACTS, "assistant")
_TURN = "turn"


class IndexedTurn(Struct):
    # The name of its conversation.
    chat: str
    key: str
    role: Role
    time: datetime.datetime | None
    text: str


class IndexedChat(Struct):
    # None for one that could not be read, and must be tried again.
    stamp: int | None
    title: str
    problems: list[Problem]


class ChatIndex(WordIndex[IndexedTurn, None]):
    document_type = IndexedTurn
    field_weights: ClassVar = {"text": 1.0}

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.chats = self._own_document(STATE, dict[str, IndexedChat])

    def _conditions(self, filters: None) -> list[tantivy.Query]:
        return [self._any_of("labels", [_TURN])]


class ChatCache:
    def __init__(self, repository: Repository, project: Project, chats: Sequence[Chat], progress: Progress) -> None:
        self.chats = {f"{chat.tool}:{chat.id}": chat for chat in chats if not chat.is_subagent}
        self._folder = repository.cache_dir / f"chat-words-{_VERSION}"
        self._project, self._progress = project, progress

    def read(self, use: Callable[[ChatIndex], T]) -> T:
        return mending(self._current, self._rebuilt, use)

    def _current(self) -> ChatIndex:
        index = open_if_sound(ChatIndex, self._folder)
        if index and not self._outdated(index.chats):
            return index
        with taking_turns(self._folder.with_suffix(".lock")):
            index = open_if_sound(ChatIndex, self._folder)
            return index if index and not self._outdated(index.chats) else self._update(index)

    def _rebuilt(self) -> ChatIndex:
        with taking_turns(self._folder.with_suffix(".lock")):
            return self._update(None)

    def _outdated(self, held: dict[str, IndexedChat]) -> set[str]:
        """The conversations that are new, changed or gone."""
        present = {(name, _stamp_of(chat)) for name, chat in self.chats.items()}
        return {name for name, _ in present ^ {(name, chat.stamp) for name, chat in held.items()}}

    def _update(self, old: ChatIndex | None) -> ChatIndex:
        held = dict(old.chats) if old else {}
        outdated = self._outdated(held)
        writer = writer_for(ChatIndex, self._folder, old)
        for name in outdated & held.keys():
            writer.delete_documents_by_term("labels", name)
            del held[name]
        for name in self._progress(sorted(outdated & self.chats.keys()), "Indexing conversations"):
            held[name] = self._add(writer, name, self.chats[name])
        commit(writer, {STATE: held})
        return ChatIndex(self._folder)

    def _add(self, writer: tantivy.IndexWriter, name: str, chat: Chat) -> IndexedChat:
        entry = IndexedChat(_stamp_of(chat), self._redactor.redact(chat.title), [])
        try:
            for turn in read_turns(chat, entry.problems):
                if turn.role in _ROLES:
                    writer.add_document(self._document(name, turn))
        except Unreadable as error:
            entry.problems.append(problem_with(chat.path, error))
            entry.stamp = None
        return entry

    def _document(self, name: str, turn: Turn) -> tantivy.Document:
        text = self._redactor.redact(f"{turn.question.text}\n{turn.text}" if turn.question else turn.text)
        stored = IndexedTurn(name, turn.key, turn.role, turn.time, text)
        document = new_document(key_of(turn.key), key_of(text), stored, [], [name, _TURN])
        document.add_text("text", indexable(text))
        return document

    @cached_property
    def _redactor(self) -> "Redactor":
        # The detector is slow to load, and a search of a current index has no use for it.
        from kb.base.privacy import Redactor

        return Redactor([str(folder) for folder in self._project.folders])


def _stamp_of(chat: Chat) -> int:
    return key_of([chat.layout, ascii(chat.path), chat.version])
