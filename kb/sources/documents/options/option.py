"""One option, and what its own heading says of it."""

import re
from dataclasses import dataclass
from functools import cached_property

from kb.sources.documents.fields.prose import first_sentence, shorten
from kb.sources.documents.labels import split_label
from kb.sources.documents.languages import has_cue, phrases
from kb.sources.documents.languages.language import Cue
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import block_role
from kb.sources.documents.words import fold, words

MAX_SUMMARY = 200
KEY = r"(\d{1,2}[a-z]?|[a-z]\d?)"
OPTION_KEY = re.compile(rf"\b(?:{'|'.join(sorted(phrases('option')))})(?: |(?=\d)){KEY}\b")

_LEADING_KEY = re.compile(rf"\W*{KEY}[.):] ", re.I)
_NUMBERING = re.compile(rf"^\W{{0,3}}(?:\w+ |[a-z]+(?=\d))?{KEY}(?:\W{{0,3}}[.):–—-]\W|$)", re.I)
# "Option 2 plus a cache" is not option 2.
_BUILDS_ON_ANOTHER = re.compile(r"[^\W\d]+ \w{1,2} (?:[a-z]|\+)")
_REMARK = re.compile(r"[(\[][^()\[\]]{1,40}[)\]]|[-–—:] \W*\w+\W*$")
_BRACKETED_WORD = re.compile(r" ?[(\[](\w+)[)\]]")
_NAME_END = re.compile(r"[:.,;(]\s|\s[-–—(]")


@dataclass(frozen=True)
class Option:
    text: str
    details: list[Block]
    position: int

    @property
    def key(self) -> str:
        """The 2 of "Option 2", or else its place in the list."""
        match = OPTION_KEY.match(fold(self.text)) or _LEADING_KEY.match(self.text)
        return match[1].lower() if match and not _BUILDS_ON_ANOTHER.match(self.text) else str(self.position)

    @cached_property
    def name(self) -> str:
        text = _NUMBERING.sub("", inline.plain(self._unmarked)).strip()
        return fold(_NAME_END.split(text)[0])

    @property
    def summary(self) -> str:
        """Its heading or opening. One that is only called "Option 2" is told by its first sentence."""
        text = inline.unlinked(self._unmarked)
        if not self.name:
            described = (inline.unlinked(block.text) for block in self.details[:3] if block.kind == "paragraph")
            text = f"{text.rstrip(':')}: {first_sentence(next(described, ''))}"
        return re.sub(r"^\d+[.)] ", "", shorten(text, MAX_SUMMARY)).rstrip(": ")

    @property
    def is_marked_chosen(self) -> bool:
        text = inline.plain(self.text)
        marks = self._marks("chosen")
        return "✅" in text[:3] + text[-3:] or any(not has_cue("negation", mark) for mark in marks)

    @property
    def is_marked_rejected(self) -> bool:
        return bool(self._marks("refusing"))

    @property
    def _unmarked(self) -> str:
        marks = phrases("chosen") | phrases("refusing")
        return _BRACKETED_WORD.sub(lambda match: "" if fold(match[1]) in marks else match[0], self.text).strip()

    def _marks(self, cue: Cue) -> list[str]:
        """The short remarks on the option, such as "(accepted)", that have this cue."""
        text = inline.plain(self.text)
        remarks = [
            *_REMARK.findall(text[:MAX_SUMMARY]),
            split_label(text)[0],
            *re.findall(r"^\*\*(\w+ \w+)\*\*", self.text),
            *(block.text for block in self.details[:10] if block_role(block) in ("status", "decision")),
        ]
        return [remark for remark in remarks if len(words(remark)) <= 4 and has_cue(cue, remark)]
