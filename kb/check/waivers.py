"""Comments that waive a rule on their line: `kb-allow ADR-12: the reason`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.base.errors import Unreadable
from kb.check.change import Change
from kb.check.rules import Rule, Ruling
from kb.check.trial import Match, Text
from kb.records.numbers import number_key
from kb.sources.ownership import is_foreign

MARKER = "kb-allow"
_WAIVER = rf"(?:#|//|/\*|--|;|%|^\*)\s*{MARKER}[:\s]\s*(?P<name>\w[\w/.-]*)(?P<reason>.*?)(?=(?:#|//)\s*{MARKER}|$)"
_AROUND_A_REASON = r"^[\s:—–-]*(?:(?:#\D|//).*)?|\s*(?:\*/|-->|#\}|%>).*$"
_BEFORE_A_COMMENT = r"""(?:"[^"]*"|'[^']*'(?!\w)|`[^`]*`|(?!#|//|/\*|--\s|[;%]\s*kb-|^\*).)*+"""
_SHORTEST_PREFIX = 6


class Waiver(NamedTuple):
    # The decision, as the comment calls it.
    name: str
    # Empty if it gives none, and then it waives nothing.
    reason: str

    def names(self, decision: Ruling) -> bool:
        folder, _, number = self.name.rpartition("/")
        if decision.number and number_key(number) == number_key(decision.number):
            return not folder or f"/{folder}/" in f"/{decision.source}"
        is_long_enough = len(self.name) >= min(_SHORTEST_PREFIX, len(decision.id))
        return is_long_enough and (decision.id.startswith(self.name) or decision.id.endswith(f"-{self.name}"))


def waiver_for(rule: Rule, match: Match) -> Waiver | None:
    return waiver_at(rule.decision, match.text, match.above)


def waiver_at(decision: Ruling, text: str, above: str) -> Waiver | None:
    """On the line itself, or alone on the line above. One with a reason comes first."""
    above = above if not re.search(r"\w", above.partition(MARKER)[0]) else ""
    found = (one for line in (text, above) for one in _waivers_in(line) if one.names(decision))
    return max(found, key=lambda waiver: bool(waiver.reason), default=None)


def all_waivers(change: Change) -> Iterator[tuple[Match, Waiver]]:
    for path, version in change.after.items():
        try:
            text = None if is_foreign(path) else Text.read(change, version)
        except Unreadable:
            # A check says that it could not read this file, and honours no waiver in it.
            continue
        if text and MARKER.encode() in text.data:
            places = (text.match(number) for number, line in enumerate(text.lines, 1) if MARKER.encode() in line)
            yield from ((place, waiver) for place in places for waiver in _waivers_in(place.text))


def _waivers_in(line: str) -> Iterator[Waiver]:
    comment = line[len(code[0]) :] if MARKER in line and (code := re.match(_BEFORE_A_COMMENT, line)) else ""
    for found in re.finditer(_WAIVER, comment):
        reason = re.sub(_AROUND_A_REASON, "", found["reason"]).strip()
        yield Waiver(found["name"].rstrip(".-"), reason if re.search(r"\w", reason) else "")
