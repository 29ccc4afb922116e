"""Narrows files down to those that may hold a word, reading each once however many words are sought."""

from collections.abc import Iterable, Iterator, Mapping

from kb.base.errors import Unreadable
from kb.index.codebase import Blob
from kb.store.objects import Objects


class Sieve:
    def __init__(self, objects: Objects, blobs: Mapping[str, Blob]) -> None:
        self._objects, self._blobs = objects, blobs
        self._words: dict[str, bytes | None] = {}

    def holding(self, words: Iterable[str], paths: Iterable[str]) -> Iterator[str]:
        """`words` are in lower case, with no spaces. An unreadable file passes, so that its reader names it."""
        sought, paths = [word.encode() for word in words], list(paths)
        self._objects.download(self._blobs[path].id for path in paths if path not in self._words)
        for path in paths:
            held = self._words_in(path)
            if held is None or any(word in held for word in sought):
                yield path

    def _words_in(self, path: str) -> bytes | None:
        if path not in self._words:
            try:
                self._words[path] = b" ".join(set(self._blobs[path].read().lower().split()))
            except Unreadable:
                self._words[path] = None
        return self._words[path]
