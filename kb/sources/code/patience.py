"""Gives up on code that tree-sitter would take minutes over: a flood of syntax errors, or an endless expression."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from kb.base.errors import Unreadable

if TYPE_CHECKING:
    from tree_sitter import Language, Tree

# Of processor time, which a busy machine does not use up.
MAX_SECONDS = 10.0
_HARMLESS_BYTES = 2048
_PIECE_BYTES = 1 << 16
_CALLS_PER_LOOK = 16


class Patience:
    """A progress callback for tree-sitter, which stops where it returns true."""

    def __init__(self) -> None:
        self._end = time.thread_time() + MAX_SECONDS
        self._calls = 0
        self._is_lost = False

    def __call__(self, *_: object) -> bool:
        self._calls += 1
        if not self._calls % _CALLS_PER_LOOK:
            self._is_lost = time.thread_time() > self._end
        return self._is_lost

    def check(self) -> None:
        if self._is_lost:
            raise Unreadable(f"the code takes more than {MAX_SECONDS:g} seconds to parse")


def parse_in_time(language: "Language", source: bytes) -> "Tree":
    from tree_sitter import Parser

    parser = Parser(language)
    if len(source) <= _HARMLESS_BYTES:
        return parser.parse(source)
    # Only a parse that is fed in pieces can be stopped, and it then raises ValueError.
    patience, trial = Patience(), None
    with suppress(ValueError):
        trial = parser.parse(lambda at, _: source[at : at + _PIECE_BYTES], progress_callback=patience)
    patience.check()
    # Such a tree is slow to give a node's text. This one takes over its nodes, and holds the bytes.
    return parser.parse(source, trial) if trial and not trial.root_node.has_error else parser.parse(source)
