"""Finds the decisions that comments name: by id, by the team's number, or by their document."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from kb.query.governance.comments import comments_in
from kb.records.numbers import number_key
from kb.records.summary import Summary
from kb.sources.documents.names import DECISION_SERIES

# Most comments are plain words, which name nothing.
_MAY_NAME = re.compile(r"\d|[-./]\w|kb|decision", re.I)
_WORD = re.compile(r"\b\w+[./-][\w./-]+")
_NUMBER = re.compile(
    r"(?<![\w./-])(?P<folder>[\w./-]{1,200}/)??(?P<series>[^\W\d_]{1,12}(?:-[^\W\d_]{1,12}){0,2}?)"
    r"[-_/:]? ?#?(?P<number>\d{1,6})(?![^\W_]|\.\d)"
)
_BETWEEN_NUMBERS = re.compile(r"([A-Z]-?\d{1,6})/")
_SHORT_ID = re.compile(r"\b(?:kb-allow|kb|decision)[: ]+(?P<name>[0-9a-f]{6}|[a-z0-9]+(?:-[a-z0-9]+)+)\b", re.I)
# The folders between a document and the code that it is filed beside.
_FILING = re.compile(r"(?:^|/)\.?(?:docs?|documentation|adrs?|rfcs?|architecture|decisions?)\b.*|(?:^|/)[^/]*$", re.I)


class Citation(NamedTuple):
    line: int
    name: str
    # Several, where folders each count for themselves and nothing says which is meant.
    ids: list[str]


class Citations:
    def __init__(self, headers: Iterable[Summary]) -> None:
        self._headers = {header.id: header for header in headers}

    def made_in(self, path: str, text: str) -> Iterator[Citation]:
        for comment in comments_in(path, text):
            for line, words in enumerate(comment.text.split("\n"), comment.line):
                if _MAY_NAME.search(words):
                    # A line that gives both a number and a link cites once, by the shorter.
                    found = sorted(self._named(words), key=lambda one: -len(one[0]))
                    names = {tuple(one.id for one in _nearest(named, path)): name for name, named in found if named}
                    yield from (Citation(line, name, list(ids)) for ids, name in names.items())

    @cached_property
    def _by_number(self) -> dict[str, list[Summary]]:
        by_number = defaultdict(list)
        for header in self._headers.values():
            if header.number:
                by_number[number_key(header.number)].append(header)
        return by_number

    @cached_property
    def _by_file_name(self) -> dict[str, list[Summary]]:
        by_name = defaultdict(list)
        for header in self._headers.values():
            for source in header.sources:
                if not source.anchor:
                    by_name[source.path.rpartition("/")[2]].append(header)
        return by_name

    def _named(self, words: str) -> Iterator[tuple[str, list[Summary]]]:
        for word in (word.rstrip("./-") for word in _WORD.findall(words)):
            if "-" in word and word in self._headers:
                yield word, [self._headers[word]]
            elif documented := self._documented_in(word):
                yield word, documented
                words = words.replace(word, "")
        for found in _NUMBER.finditer(_BETWEEN_NUMBERS.sub(r"\1 ", words)):
            yield found[0], self._numbered(found["folder"] or "", found["series"], found["number"])
        for found in _SHORT_ID.finditer(words):
            name = found["name"]
            ids = [key for key in self._headers if key.startswith(name) or key.endswith(f"-{name}")]
            yield name, [self._headers[key] for key in ids] if len(ids) == 1 and name not in ids else []

    def _documented_in(self, word: str) -> list[Summary]:
        """A path may lack its first folders, or end an address. A name like README.md says too little alone."""
        name = word.rpartition("/")[2]
        return [
            header
            for header in self._by_file_name.get(name, ())
            for source in header.sources
            if (f"/{source.path}".endswith(f"/{word}") and (word != name or any(map(str.isdigit, name))))
            or (word.endswith(f"/{source.path}") and "/" in source.path)
        ]

    def _numbered(self, folder: str, series: str, number: str) -> list[Summary]:
        keys = [f"{series} {number}"]
        if series.casefold() in DECISION_SERIES:
            keys += [number, f"adr {number}"]
        found = next(filter(None, (self._by_number.get(number_key(key)) for key in keys)), [])
        return [header for header in found if f"/{folder.lower()}" in f"/{_source(header).lower()}"]


def _nearest(named: list[Summary], path: str) -> list[Summary]:
    """Of namesakes, code means the one that is filed closest above it."""
    homes = [(_FILING.sub("", _source(header)), header) for header in named]
    above = [(len(home), header) for home, header in homes if not home or path.startswith(f"{home}/")]
    depth = max((length for length, _ in above), default=0)
    return [header for length, header in above if length == depth] or named


def _source(header: Summary) -> str:
    return header.sources[0].path if header.sources else ""
