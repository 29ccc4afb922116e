"""Reads a thread, with each message once."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator

from kb.records.types import Problem
from kb.sources.chats.calls import Call, Waiting
from kb.sources.chats.codex.entries import PROMPT_EVENTS, REPLY_EVENTS, Entry
from kb.sources.chats.codex.header import header_of, time_in
from kb.sources.chats.codex.history import history_of
from kb.sources.chats.codex.prompts import divide
from kb.sources.chats.codex.tools import call_from, turns_for
from kb.sources.chats.conversation import Chat, Role, Turn
from kb.sources.chats.values import Json, clip, key_of, list_at, number_at, text_at

_PLAN = re.compile(r"^<proposed_plan>(.*?)(?:</proposed_plan>|\Z)", re.DOTALL | re.MULTILINE)
_CITATION = re.compile(r"<oai-mem-citation>.*?(?:</oai-mem-citation>|\Z)", re.DOTALL)
# What the buttons that approve a plan send: the words alone, or the plan after them.
_APPROVAL = "Implement the plan."
_APPROVAL_WITH_PLAN = re.compile(r"PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*\n")
_CALLS = ("item.function_call", "item.custom_tool_call", "item.local_shell_call")
_REVIEW_STARTS = ("event.entered_review_mode", "event.EnteredReviewMode")
_REVIEW_ENDS = ("event.exited_review_mode", "event.ExitedReviewMode", "event.turn_aborted", "event.task_complete")
# Early versions numbered the turns of each thread from zero.
_UNIQUE_ID_LETTERS = 32


def read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    header = header_of(chat.path)
    history = history_of(chat, header, problems)
    reader = _Reader(chat, header, history.has_prompt_events)
    for entry in history.entries:
        yield from reader.take(entry)
    yield from reader.loose_ends()


class _Keys:
    """A fork copies its parent's history with new times and places, so a key is made of neither."""

    def __init__(self, thread: str) -> None:
        self._scope, self._has_turn_id = thread, False
        self._uses: Counter[str] = Counter()

    def enter_thread(self, id: str) -> None:
        if id and not self._uses:
            self._scope = id

    def enter_turn(self, id: str) -> None:
        if len(id) >= _UNIQUE_ID_LETTERS:
            self._scope, self._has_turn_id = id, True

    def make(self, role: Role, text: str) -> str:
        if role == "human" and not self._has_turn_id:
            self._scope = key_of(self._scope, text)
        key = key_of("codex", self._scope, role, text)
        self._uses[key] += 1
        return key_of(key, self._uses[key])


class _Reader:
    def __init__(self, chat: Chat, header: Json, has_prompt_events: bool) -> None:
        self._chat, self._has_prompt_events = chat, has_prompt_events
        self._keys, self._waiting = _Keys(chat.id), Waiting()
        self._forked = time_in(chat.id) if header.get("forked_from_id") else None
        self._first_own = number_at(header, "subagent_history_start_ordinal") or 0
        # When the turn began, if it is a copy of one of the parent's.
        self._copied_from: datetime.datetime | None = None
        self._time: datetime.datetime | None = None
        # For each text, how many more times it came as an event than as an item.
        self._balance: Counter[int] = Counter()
        # A `user` item whose event may still come, and the prompt whose item may.
        self._unconfirmed: Entry | None = None
        self._just_typed = ""
        self._plan = ""
        self._in_review = False

    def take(self, entry: Entry) -> Iterator[Turn]:
        kind, payload = entry.kind, entry.payload
        if kind == "session_meta":
            self._keys.enter_thread(text_at(payload, "id"))
        elif kind in ("event.task_started", "event.turn_started", "turn_context"):
            self._enter_turn(text_at(payload, "turn_id"))
        elif kind in (*_REVIEW_STARTS, *_REVIEW_ENDS):
            self._in_review = kind in _REVIEW_STARTS
        elif not (self._chat.is_subagent and self._is_inherited(entry)):
            self._time = self._copied_from or entry.time or self._chat.started
            yield from self._content(entry)

    def loose_ends(self) -> Iterator[Turn]:
        return map(Call.turn, self._waiting.give_up())

    def _enter_turn(self, id: str) -> None:
        self._keys.enter_turn(id)
        if self._forked and (began := time_in(id)):
            self._copied_from = began if began < self._forked else None

    def _is_inherited(self, entry: Entry) -> bool:
        return entry.ordinal < self._first_own if self._first_own and entry.ordinal else bool(self._copied_from)

    def _content(self, entry: Entry) -> Iterator[Turn]:
        kind, payload = entry.kind, entry.payload
        if kind in ("item.user", *PROMPT_EVENTS):
            yield from self._from_user(entry)
            return
        if kind.startswith("item.") or kind in REPLY_EVENTS:
            yield from self._settle()
        if kind in ("item.assistant", *REPLY_EVENTS):
            for text in entry.texts:
                yield from self._reply(entry, _PLAN.sub("", _CITATION.sub("", text)), _PLAN.findall(text))
        elif kind == "event.Plan":
            yield from self._reply(entry, "", [text_at(payload, "text")])
        elif kind in ("item.developer", "item.system", "compacted", "item.agent_message") and entry.texts:
            yield self._turn("agent" if kind == "item.agent_message" else "injected", "\n\n".join(entry.texts))
        elif kind in (*_CALLS, "item.web_search_call"):
            name = text_at(payload, "call_id")
            call = call_from(payload, self._keys.make("tool", name), self._time)
            yield from map(Call.turn, self._waiting.add(name, call) if kind in _CALLS else [call])
        elif kind.startswith("item.") and kind.endswith("_call_output"):
            name = text_at(payload, "call_id")
            call = self._waiting.take(name) or Call(self._keys.make("tool", name), "", None, self._time)
            yield from turns_for(call, payload.get("output"), self._time)

    def _from_user(self, entry: Entry) -> Iterator[Turn]:
        injected, typed = divide(entry)
        yield from (self._turn("injected", text) for text in injected if self._is_new(entry, text))
        if typed and (entry.kind in PROMPT_EVENTS or not self._has_prompt_events):
            if self._unconfirmed and not self._copied_from:
                self._time = self._unconfirmed.time or self._time
            self._unconfirmed, self._just_typed = None, typed
            yield from self._prompt(typed)
        elif typed and typed != self._just_typed:
            yield from self._settle()
            self._unconfirmed = entry

    def _settle(self) -> Iterator[Turn]:
        """No event came for the last `user` item. So the program wrote it, unless it says otherwise."""
        entry, self._unconfirmed, self._just_typed = self._unconfirmed, None, ""
        if entry:
            _, text = divide(entry)
            kinds = list_at(entry.payload, "internal_chat_message_metadata_passthrough", "content_item_kinds")
            yield from self._prompt(text) if "user.text" in kinds else [self._turn("injected", text)]

    def _prompt(self, text: str) -> Iterator[Turn]:
        yield from self.loose_ends()
        self._balance.clear()
        plan, self._plan = self._plan, ""
        if self._chat.is_subagent or self._in_review:
            yield self._turn("agent", text)
        elif plan := _approved(text, plan):
            yield self._turn("plan", plan)
        else:
            yield self._turn("human", text)

    def _reply(self, entry: Entry, prose: str, plans: list[str]) -> Iterator[Turn]:
        self._plan = plans[-1].strip() if plans else self._plan
        for text in (prose, *plans):
            if text.strip() and self._is_new(entry, text):
                yield self._turn("agent" if self._chat.is_subagent else "assistant", text)

    def _is_new(self, entry: Entry, text: str) -> bool:
        """False for the second of a message's two copies, whichever comes first."""
        mark, step = hash("".join(text.split())), 1 if entry.kind.startswith("event.") else -1
        self._balance[mark] += step
        return self._balance[mark] * step > 0

    def _turn(self, role: Role, text: str) -> Turn:
        text = clip(text)
        return Turn(role=role, text=text, key=self._keys.make(role, text), time=self._time)


def _approved(prompt: str, proposed: str) -> str:
    if approval := _APPROVAL_WITH_PLAN.match(prompt):
        return prompt[approval.end() :].strip() or proposed
    return proposed if prompt == _APPROVAL else ""
