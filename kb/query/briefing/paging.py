"""Cuts an answer to a budget. Its text and its JSON each keep to that, since a client shows the one or the other."""

import bisect
import re
import zlib
from collections import Counter
from functools import cache

import msgspec
from msgspec.structs import replace

from kb.base.audience import worded
from kb.base.errors import KbError
from kb.base.text import clipped, counted, printable
from kb.query.briefing.items import Item, Reply, Sheet
from kb.query.briefing.text import as_text
from kb.query.briefing.tokens import estimate

_NOTE_LETTERS = 240
_NAME_LETTERS = 200
_NOTES_SHOWN = 5
_SHARE_FOR_NOTES = 0.25
# Bounds that spare the search for what fits from weighing a long answer whole.
_LEAST_TOKENS_PER_ITEM = 30
_MOST_LETTERS_PER_TOKEN = 15
_LEAST_LETTERS_PER_PAGE = 40
# Characters that show nothing, and so could hide words from a reviewer that a model still reads.
_HIDDEN = re.compile("[\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f]")


def page(sheet: Sheet, max_tokens: int, cursor: str = "") -> Reply:
    noted, pager = (_Pager(sheet, max_tokens, cursor, room) for room in (max_tokens * _SHARE_FOR_NOTES, 0))
    if reply := noted.whole_items() or pager.whole_items() or noted.part_of_an_item() or pager.part_of_an_item():
        return reply
    if pager.fits(empty := pager.nothing()):
        return empty
    raise KbError(f"Raise {worded('--max-tokens', for_agent='max_tokens')} to at least {pager.least_budget()}.")


def size_of(reply: Reply) -> int:
    return max(estimate(as_text(reply)), estimate(msgspec.json.encode(reply).decode()))


class _Pager:
    def __init__(self, sheet: Sheet, max_tokens: int, cursor: str, room_for_notes: float) -> None:
        self._sheet, self._budget = sheet, max_tokens
        self._seal = f"{zlib.crc32(ascii([(item.id, len(item.text)) for item in sheet.items]).encode()) % 10_000}"
        self._start, self._offset = self._position(cursor)
        self._left = len(sheet.items) - self._start
        self._notes = [] if cursor else _notes_within(sheet.notes, room_for_notes)
        self._item = cache(self._cleaned)

    def fits(self, reply: Reply) -> bool:
        return size_of(reply) <= self._budget

    def whole_items(self) -> Reply | None:
        most = min(self._left, self._budget // _LEAST_TOKENS_PER_ITEM)
        if most == self._left and self.fits(everything := self._with_items(most)):
            return everything
        count = bisect.bisect(range(1, most + 1), False, key=lambda count: not self.fits(self._with_items(count)))
        return self._with_items(count) if count else None

    def part_of_an_item(self) -> Reply | None:
        length = len(self._item(0).text) if self._left else 0
        lengths = range(_LEAST_LETTERS_PER_PAGE, min(length, self._budget * _MOST_LETTERS_PER_TOKEN))
        count = bisect.bisect(lengths, False, key=lambda letters: not self.fits(self._with_part(letters)))
        if not count:
            return None
        most = lengths[count - 1]
        between_words = self._with_part(self._item(0).text.rfind(" ", most // 2, most) + 1 or most)
        return between_words if self.fits(between_words) else self._with_part(most)

    def nothing(self) -> Reply:
        cut = f"all of {counted(self._left, 'item')}; raise max_tokens to {self.least_budget()}."
        return self._reply([], cut, None)

    def least_budget(self) -> int:
        return size_of(self._with_part(_LEAST_LETTERS_PER_PAGE * 2) if self._left else self._with_items(0))

    def _with_items(self, count: int) -> Reply:
        items, rest = list(map(self._item, range(count))), self._sheet.items[self._start + count :]
        if not rest:
            return self._reply(items, None, None)
        left = Counter(item.section for item in rest)
        cut = ", ".join(f"{amount} more in {section}" for section, amount in left.items())
        return self._reply(items, f"{cut}.", f"{self._start + count}.0.{self._seal}")

    def _with_part(self, letters: int) -> Reply:
        item, others = self._item(0), self._left - 1
        cut = "the rest of this text" + (f", and {counted(others, 'item')}." if others else ".")
        cursor = f"{self._start}.{self._offset + letters}.{self._seal}"
        return self._reply([replace(item, text=item.text[:letters])], cut, cursor)

    def _reply(self, items: list[Item], cut: str | None, cursor: str | None) -> Reply:
        order = self._sheet.sections
        items = sorted(items, key=lambda item: order.index(item.section)) if order else items
        commits = replace(self._sheet.commits, checkout=_name(self._sheet.commits.checkout))
        return Reply(commits=commits, items=items, notes=self._notes, cut=cut, next_cursor=cursor)

    def _cleaned(self, place: int) -> Item:
        item, start = self._sheet.items[self._start + place], 0 if place else self._offset
        # What lies past this could never fit, and is reached by the cursor.
        text = item.text[start : start + self._budget * _MOST_LETTERS_PER_TOKEN + 1]
        source = item.source and _name(item.source)
        return replace(item, id=_name(item.id), title=_name(item.title), source=source, text=harmless(text))

    def _position(self, cursor: str) -> tuple[int, int]:
        if not cursor:
            return 0, 0
        found = re.fullmatch(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,4})", cursor)
        if not found or found[3] != self._seal or int(found[1]) >= len(self._sheet.items):
            raise KbError("That cursor is not of this answer, or the answer has changed.", "Ask again without it.")
        return int(found[1]), int(found[2])


def harmless(text: str) -> str:
    """Each character keeps its place, so that a cursor into the text stays right."""
    return _HIDDEN.sub("\ufffd", printable(text))


def _name(text: str) -> str:
    return harmless(clipped(text, _NAME_LETTERS))


def _notes_within(notes: list[str], budget: float) -> list[str]:
    notes = list(dict.fromkeys(notes))
    shown = [harmless(clipped(note, _NOTE_LETTERS)) for note in notes[:_NOTES_SHOWN]]
    while estimate("\n".join(shown)) > budget:
        shown.pop()
    if cut := len(notes) - len(shown):
        shown.append(f"{counted(cut, 'note')} cut.")
    return shown
