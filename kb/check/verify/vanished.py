"""Decisions whose code is gone."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from kb.base.text import first_few
from kb.check.verify.finding import Finding, Side
from kb.check.verify.past import Past
from kb.check.verify.subjects import Subject, drift
from kb.check.verify.territory import matcher
from kb.check.verify.usage import Usage
from kb.index.catalog import Catalog
from kb.index.mentions import names_in_code
from kb.sources.documents.applies_to import applies_to
from kb.sources.systems.scope import running_files

_TAKES_AWAY = re.compile(r"\b(?:remov|delet|drop|replac|retir|renam|mov(?:e|ing)|migrat|instead|no longer)", re.I)


class Vanished:
    def __init__(self, catalog: Catalog, usage: Usage, past: Past) -> None:
        self._files, self._usage, self._past = catalog.code, usage, past
        self._deleted = past.deletions.keys() - self._files.keys()
        self._present = _with_folders(set(self._files))
        # Prose often leaves out the first folders of a path.
        names = (path.rstrip("/").split("/") for path in self._present)
        self._endings = {"/".join(parts[start:]).lstrip(".") for parts in names for start in range(len(parts))}
        self._ever = self._present | _with_folders(self._deleted)
        self._by_last_name = defaultdict(list)
        for path in self._ever:
            self._by_last_name[_last_name(path)].append(path)

    def findings(self, subject: Subject) -> Iterator[Finding]:
        header = subject.header
        stated = [pattern for pattern in header.applies_to if not pattern.startswith("!")]
        places = dict.fromkeys([*stated, *self._named(subject), *(one.partition(":")[0] for one in header.symbols)])
        gone = {place: side for place in places if (side := self._gone(place, subject))}
        gone |= {symbol: side for symbol in header.symbols if (side := self._lost_symbol(symbol))}
        # One of several paths that the background mentions is not what the decision governs.
        said = f"{header.title}\n{subject.body.partition('## ')[0]}"
        central = [one for one in gone if one in (*stated, *header.symbols) or _last_name(one) in said]
        if about := list(gone) if gone.keys() >= places.keys() else central:
            what = first_few(about, 1)
            message = f"{subject.name} governs {what}, which {'are' if about[1:] else 'is'} gone."
            sides = [subject.quoting(self._words(subject, about[0])), *(gone[place] for place in about)]
            hint = f"Deprecate the decision, or say where its code is now, with `kb edit {header.id}`."
            yield drift("code-gone", [subject], "", message, sides, hint)

    def _named(self, subject: Subject) -> list[str]:
        """A scan keeps only the paths that exist, so the document is asked again, with all that ever did."""
        source = subject.header.sources[0].path if subject.entry else ""
        named = subject.entry.named_paths if subject.entry else sorted(names_in_code(subject.body))
        now = applies_to(source, named, self._present, frozenset())
        missing = [name for name in named if name.lstrip("./").rstrip("/*") not in self._endings]
        whole = [path for name in named if (path := self._completed(name))]
        return [*now, *applies_to(source, [*missing, *whole], self._ever, frozenset())]

    def _completed(self, name: str) -> str | None:
        """The running code that a path such as `billing/ledger/` ends, if there is or was only one such place."""
        name = name.removeprefix("./").strip("/*")
        ending = (path for path in self._by_last_name.get(_last_name(name), ()) if f"/{name}/" in f"/{path}/")
        found = [path for path in ending if running_files([f"{path}file" if path.endswith("/") else path])]
        return found[0] if "/" in name and len(found) == 1 else None

    def _gone(self, place: str, subject: Subject) -> Side | None:
        if place.removesuffix("**") in self._present:
            return None
        matches = matcher([place])
        if any(map(matches, self._files)) or not (had := list(filter(matches, self._deleted))):
            return None
        last = min(self._past.deletions[path] for path in had)
        final = [path for path in had if self._past.deletions[path] == last]
        was_moved = 2 * len(self._past.moved.intersection(final)) > len(final)
        if self._past.is_before(last, subject) or was_moved or _TAKES_AWAY.search(self._words(subject, place)):
            return None
        return Side(text=f"Deleted in {last}.", path=place)

    def _lost_symbol(self, symbol: str) -> Side | None:
        path, _, name = symbol.partition(":")
        lines = self._usage.lines(path) if path in self._usage.code.paths else []
        word = re.compile(rf"(?<!\w){re.escape(name.rpartition('.')[2])}(?!\w)")
        return Side(text=f"It has no {name}.", path=path) if lines and not any(map(word.search, lines)) else None

    def _words(self, subject: Subject, place: str) -> str:
        text = f"{subject.body}\n{subject.excerpt.text if subject.excerpt else ''}"
        naming = (one for one in re.split(r"\n|(?<=[.!?]) ", text) if _last_name(place) in one)
        return next(naming, f"applies_to: {place}")


def _last_name(place: str) -> str:
    return "/".join(place.rstrip("/*").split("/")[-2:])


def _with_folders(paths: set[str]) -> set[str]:
    found = set(paths)
    for path in paths:
        while (path := posixpath.dirname(path)) and f"{path}/" not in found:
            found.add(f"{path}/")
    return found
