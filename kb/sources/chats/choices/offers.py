"""The alternatives that an assistant lists in its prose, as opposed to its steps, findings and questions."""

import re
from typing import NamedTuple

from kb.sources.chats.choices.wording import plain, sentences
from kb.sources.chats.conversation import Option

_ITEM = re.compile(
    r"(?:#{1,4} |[-*] )?(?:\*\*)?"
    r"(?:(?P<word>Option|Approach|Alternative) \(?(?P<named>[A-F1-6])\b\)?(?:\*\*)?\s?[:.—–-]?"
    r"|\(?(?P<key>[A-Fa-f1-9])(?:[.)]|(?<=[A-F])(?::| [—–-])))"
    r"(?:\*\*)?\s+(?P<text>\S.*)"
)
_INTRODUCES = re.compile(
    r"(?i)\b(?:options|approaches|alternatives|choices|(?:two|three|few|couple of) (?:\w+ )?ways|(?:we|you) could)\b"
    r"|\b(?:how|where|which \w+|what \w+) should\b.*\?"
)
_ASKS_FOR_ONE = re.compile(
    r"(?i)\bwhich (?:approach|option|direction|way)\b|\b(?:recommend|lean)\w* .{0,20}\boption \w\b"
)
_NEXT_STEPS = re.compile(r"(?i)\b(?:me to|next)\W{0,3}$")
_END_OF_LABEL = re.compile(r"\s[—–-]{1,2}\s|\*\*[:.]\s|[:.]\*\*\s|(?<!e\.g)(?<!i\.e)(?<!vs)[:.]\s")
_LONGEST_LINE = 1000


class Alternative(NamedTuple):
    option: Option
    # As it stands in the message.
    line: str


class Offer(NamedTuple):
    question: str
    # By number or small letter.
    alternatives: dict[str, Alternative]
    # Then a bare "2" cannot mean another list.
    is_last_list: bool


def offer_in(prose: str) -> Offer | None:
    """A message with several offers gives none, since a short reply could mean any."""
    lines = [line[:_LONGEST_LINE].rstrip() for line in prose.split("\n")]
    lists = _lists(lines)
    offers = [offer for items in lists if (offer := _offer(lines, items, is_last=items is lists[-1]))]
    return offers[0] if len(offers) == 1 else None


def _key(item: re.Match[str]) -> str:
    return (item["named"] or item["key"]).lower()


def _lists(lines: list[str]) -> list[dict[int, re.Match[str]]]:
    """The items of each, by line."""
    lists: list[dict[int, re.Match[str]]] = []
    awaited: dict[tuple[bool, str], dict[int, re.Match[str]]] = {}
    for place, line in enumerate(lines):
        if not (item := _ITEM.fullmatch(line)):
            continue
        key, is_named = _key(item), bool(item["word"])
        if key in "1a":
            lists.append(items := {})
        elif not (items := awaited.pop((is_named, key), {})):
            continue
        items[place] = item
        awaited[is_named, chr(ord(key) + 1)] = items
    return [items for items in lists if len(items) > 1]


def _offer(lines: list[str], items: dict[int, re.Match[str]], *, is_last: bool) -> Offer | None:
    first, last = min(items), max(items)
    before = [plain(line.lstrip("# ")) for line in lines[max(0, first - 4) : first] if re.search(r"\w", line)]
    lead = before[-1] if before else ""
    is_named = bool(items[first]["word"])
    is_asked = is_last and _ASKS_FOR_ONE.search(" ".join(lines[last + 1 : last + 20]))
    question = next(
        (sentence for sentence in reversed(sentences("\n".join(before[-2:]))) if sentence.endswith("?")), ""
    )
    is_answers = bool(question) and _key(items[first]) == "a"
    if not (is_named or is_asked or is_answers or _INTRODUCES.search(lead)) or _NEXT_STEPS.search(lead):
        return None
    alternatives = {
        _key(item): Alternative(_option(item["text"], lines[at + 1 : at + 8]), lines[at]) for at, item in items.items()
    }
    if any(alternative.option.label.endswith("?") for alternative in alternatives.values()):
        return None
    return Offer(question, alternatives, is_last or is_named)


def _option(text: str, below: list[str]) -> Option:
    """It is described on its own line, or else in the paragraph under it."""
    label, *details = _END_OF_LABEL.split(text, maxsplit=1)
    for line in below:
        if _ITEM.fullmatch(line) or line.startswith("#") or line.endswith("?") or (details and not line):
            break
        if re.search(r"\w", line) and not re.fullmatch(r"\[.*\]|\|.*", line.strip()):
            details.append(line.strip().removeprefix("- "))
    return Option(
        plain(label).rstrip(":."), "; ".join(filter(None, (plain(detail).rstrip(".:") for detail in details)))
    )
