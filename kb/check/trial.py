"""One rule tried on one change, and the way in which most kinds of rule go through its files."""

import codecs
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.check.change import Change, Version
from kb.check.rules import Rule
from kb.sources.code.grammars import language_of

_GLANCE_BYTES = 8000
_LINE_BYTES = 2000


class Match(NamedTuple):
    path: str
    line: int
    text: str
    # The line above, where a waiver may stand.
    above: str
    # Matches with one key are the same violation, wherever they stand.
    key: tuple[str, ...]


class Trial:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.examined = 0
        self.found: list[Match] = []
        # What was there before the change.
        self.known: list[Match] = []
        self.failures: list[str] = [rule.fault] if rule.fault else []
        self.seconds = 0.0


class Text:
    """A file as UTF-8 with plain line ends. `kept` is for what several rules would each work out."""

    def __init__(self, version: Version, data: bytes) -> None:
        self.version = version
        self.path = version.path
        self.data = data
        self.kept: Any = None
        self._counted = (0, 1)

    @classmethod
    def read(cls, change: Change, version: Version) -> "Text | None":
        """None for a binary file. Raises `Unreadable`."""
        data = change.read(version)
        if b"\0" in data[:_GLANCE_BYTES]:
            try:
                return cls(version, decode_text(data).encode())
            except Unreadable:
                if not language_of(version.path):
                    return None
        return cls(version, data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")

    def line_at(self, offset: int) -> int:
        """Counts on from the last answer, so that a file full of matches is still read once."""
        start, line = self._counted if self._counted[0] <= offset else (0, 1)
        self._counted = offset, line + self.data.count(b"\n", start, offset)
        return self._counted[1]

    def match(self, line: int, *key: str) -> Match:
        return Match(self.path, line, self._line(line), self._line(line - 1), key)

    def _line(self, number: int) -> str:
        return self.lines[number - 1][:_LINE_BYTES].decode(errors="replace").strip() if number else ""


Search = Callable[[Text, Trial], Iterable[Match]]


def try_on_files(trials: list[Trial], change: Change, reads: Callable[[str], object], search: Search) -> None:
    """`reads` picks the files that this kind of rule understands. `search` may raise `Unreadable`."""
    plan = {path: [trial for trial in trials if trial.rule.covers(path)] for path in filter(reads, change.after)}
    change.prepare(path for path, concerned in plan.items() if concerned)
    for path, concerned in plan.items():
        try:
            text = Text.read(change, change.after[path]) if concerned else None
        except Unreadable as error:
            text = None
            for trial in concerned:
                trial.failures.append(f"{path}: {error.message}")
        if text:
            _try_on_file(
                concerned, change, text, [old for old in change.before.get(path, ()) if reads(old.path)], search
            )
    reads = cache(reads)
    for trial in trials:
        if not (trial.examined or trial.failures or any(trial.rule.reach.among(change.paths, reads))):
            trial.failures.append(no_file(trial.rule, change))


def no_file(rule: Rule, change: Change) -> str:
    patterns = ", ".join(rule.applies_to)
    if next(rule.reach.among(change.paths), None) is None:
        return f"no file matches {patterns or 'it'}"
    return f"kb can read no file{f' in {patterns}' if patterns else ''} for this kind of rule"


def _try_on_file(trials: list[Trial], change: Change, text: Text, earlier: list[Version], search: Search) -> None:
    def matches(side: Text | None, trial: Trial) -> list[Match]:
        return [match._replace(key=(text.path, *match.key)) for match in search(side, trial)] if side else []

    for trial in trials:
        # The decision's own document is exempt when it moves, too.
        if any(old.path == trial.rule.decision.source for old in earlier):
            continue
        try:
            found = matches(text, trial)
        except Unreadable as error:
            trial.failures.append(f"{text.path}:{error.line}: {error.message}")
            continue
        trial.examined += 1
        for old in (old for old in earlier if found and trial.rule.covers(old.path)):
            try:
                trial.known += matches(Text.read(change, old), trial)
            except Unreadable as error:
                # Nobody should be stopped for mending a file.
                trial.failures.append(f"{text.path}: what is new cannot be told, as before the change {error.message}")
                found = []
        trial.found += found
