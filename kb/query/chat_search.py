"""Searches what was said in a project's conversations."""

import datetime
from typing import NamedTuple

from msgspec import Struct

from kb.base.errors import KbError
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.chats import ChatCache, ChatIndex
from kb.index.lexical import Match
from kb.index.passages import plain
from kb.query.chats import chats_for, project_of
from kb.query.question import Question
from kb.query.snippets import around, shortened
from kb.records.types import Problem
from kb.sources.chats.conversation import Role, Tool


class ChatHit(Struct, kw_only=True):
    tool: Tool
    conversation: str
    title: str
    # The turn's key, as `kb chats show --json` gives it.
    turn: str
    role: Role
    # The turn's own, or else the start of its conversation.
    time: datetime.datetime | None
    snippet: str


class ChatAnswer(NamedTuple):
    results: list[ChatHit]
    # How many were searched.
    conversations: int
    places: list[str]
    problems: list[Problem]


def search_chats(repository: Repository, text: str, count: int, progress: Progress) -> ChatAnswer:
    if not text.strip():
        raise KbError("There is nothing to search for.", "`kb chats list` shows every conversation.")
    question, found = Question(text), chats_for(repository)
    cache = ChatCache(repository, project_of(repository), found.chats, progress)

    def hit(index: ChatIndex, match: Match) -> ChatHit:
        turn = index.stored(match.address)
        chat = cache.chats[turn.chat]
        return ChatHit(
            tool=chat.tool,
            conversation=chat.id,
            title=index.chats[turn.chat].title,
            turn=turn.key,
            role=turn.role,
            time=turn.time or chat.started,
            snippet=_snippet(turn.text, question, index.rarest_first(question.terms)),
        )

    def answer(index: ChatIndex) -> ChatAnswer:
        hits = [hit(index, match) for match in _best(index, question, count)]
        problems = [*found.problems, *(problem for chat in index.chats.values() for problem in chat.problems)]
        return ChatAnswer(hits, len(cache.chats), found.places, list(dict.fromkeys(problems)))

    return cache.read(answer)


def _best(index: ChatIndex, question: Question, count: int) -> list[Match]:
    """The very phrase comes first. A turn that forks have copied is given once."""
    limit = count
    while question.terms:
        exact = index.with_phrase(question.phrase, None, limit) if len(question.phrase) > 1 else []
        near = index.matching(question.terms, None, limit)
        distinct: dict[int, Match] = {}
        for match in exact if len(exact) == limit else (*exact, *near):
            distinct.setdefault(match.key, match)
        if len(distinct) >= count or max(len(exact), len(near)) < limit:
            return list(distinct.values())[:count]
        limit *= 4
    return []


def _snippet(text: str, question: Question, rarest_first: list[str]) -> str:
    # A stem may end in a letter that the word has not, as `librari` does.
    wanted = (question.text, *question.identifiers, *(term.removesuffix("i") for term in rarest_first))
    return next(filter(None, (around(words, text) for words in wanted if words)), None) or shortened(plain(text))
