"""Divides a plan that is written in Markdown into its sections, without its code, tables and lists of files."""

import re
from typing import NamedTuple

from kb.sources.chats.choices.wording import plain
from kb.sources.chats.syntax import prose_of

_HEADING = re.compile(r"(?m)^(#{1,4}) +(\S.*)$")
_NO_TITLE = re.compile(r"(?i)(?:context|problem|background|summary|overview|goals?|approach|steps|changes)\W*$")
_NOT_PROSE = re.compile(r"\[.*\]$|\||\W*$|\**Files?\b[^.]{0,12}:")
_NUMBER = re.compile(r"(?i)^(?:step |phase )?(?:\d+\w?|[A-Z])[.:)] ")


class Section(NamedTuple):
    heading: str
    # Each as it stands in the plan.
    lines: list[str]
    # The headings under it.
    steps: list[str]


class Outline(NamedTuple):
    opening: Section
    # Those of the highest level. A "Solution" deeper down is that of one step.
    sections: list[Section]

    def find(self, heading: re.Pattern[str]) -> Section:
        found = (section for section in self.sections if heading.match(section.heading))
        return next((section for section in found if section.lines or section.steps), Section("", [], []))


def outline_of(plan: str) -> Outline:
    before, *parts = _HEADING.split(prose_of(plan))
    found = list(zip(map(len, parts[::3]), parts[1::3], parts[2::3], strict=True))
    _, title, body = found.pop(0) if found and not _NO_TITLE.match(found[0][1]) else (0, "", before)
    outline = Outline(Section(title.strip(), _lines(body), []), [])
    for level, heading, body in found:
        if level <= found[0][0]:
            outline.sections.append(Section(plain(heading), _lines(body), []))
        else:
            outline.sections[-1].steps.append(_NUMBER.sub("", plain(heading)))
    return outline


def _lines(body: str) -> list[str]:
    return [line for line in map(str.strip, body.split("\n")) if not _NOT_PROSE.match(line)]
