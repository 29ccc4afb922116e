"""Finds the line that a piece of evidence is on now."""

from collections.abc import Sequence

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.base.text import decode_text, printable
from kb.query.system.graph import System
from kb.records.evidence import lines_like
from kb.records.graph import Evidence
from kb.store.store import Store


class Located(Evidence, kw_only=True, frozen=True, omit_defaults=False):
    line: int | None = None
    # The file is gone, or no longer has the text. False too where that cannot be told.
    gone: bool = False

    def __str__(self) -> str:
        return f"{f'{self.repo}:' if self.repo else ''}{self.path}{f':{self.line}' if self.line else ''}"


class Locator:
    """Looks in the source branch of whichever repository holds the evidence."""

    def __init__(self, system: System) -> None:
        catalog = system.catalog
        self._sources: dict[str | None, tuple[Store, str | None]] = {
            None: (catalog.store, catalog.code_commit if catalog.code_is_known else None)
        }
        self._sources |= {name: (store, store.source_tip) for name, store in system.linked.stores.items()}
        self._lines: dict[tuple[str | None, str], list[str] | None] = {}

    def locate(self, evidence: Sequence[Evidence], under: Sequence[Evidence] = ()) -> list[Located]:
        """What is gone is left out, unless all of it is.

        One file may set the same variable for many services, so a line after the owner's own, in `under`, is preferred.
        """
        starts = {(item.repo, item.path): self._locate(item, 0).line or 0 for item in reversed(under)}
        located = [self._locate(item, starts.get((item.repo, item.path), 0)) for item in evidence]
        return [item for item in located if not item.gone] or located

    def _locate(self, item: Evidence, after: int) -> Located:
        if (item.repo, item.path) not in self._lines:
            self._lines[item.repo, item.path] = self._read(item)
        lines = self._lines[item.repo, item.path]
        matches = [(lines[number - 1].strip(), number) for number in lines_like(item.text, lines)] if lines else []
        # `cart:` is also part of `image: cart:1`, so a line that is just the text comes first.
        _, line = min(
            matches, key=lambda match: (match[1] < after, match[0] != item.text, match[1]), default=("", None)
        )
        gone = lines is not None and (not lines or (bool(item.text) and line is None))
        return Located(repo=item.repo, path=item.path, text=item.text, line=line, gone=gone)

    def _read(self, item: Evidence) -> list[str] | None:
        """No lines if the file is gone, and None if that is unknown."""
        store, commit = self._sources.get(item.repo, (None, None))
        if store is None or commit is None:
            return None
        try:
            blob = store.objects.blob_at(commit, item.path)
            return printable(decode_text(store.objects.read(blob, MAX_CODE_BYTES))).split("\n") if blob else []
        except Unreadable:
            return None


def is_stale(located: Sequence[Located]) -> bool:
    return bool(located) and all(item.gone for item in located)
