"""Ends the watcher on a signal: at once, unless git may be moving a ref."""

import signal
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from kb.base.progress import Progress

T = TypeVar("T")


class Stopped(BaseException):
    """It passes every handler of errors."""


class Stopping:
    def __init__(self) -> None:
        self._asked = self._careful = False

    @contextmanager
    def on_signals(self) -> Iterator[None]:
        before = {number: signal.signal(number, self._ask) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        except Stopped:
            pass
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    @contextmanager
    def carefully(self) -> Iterator[Progress]:
        """A git that is killed leaves its lock files behind. So in here a first signal waits for the next document."""
        self._careful = True
        try:
            yield self._between_items
        finally:
            self._careful = False
            self._check()

    def _check(self) -> None:
        if self._asked:
            raise Stopped

    def _between_items(self, items: Collection[T], label: str, /) -> Iterable[T]:
        for item in items:
            self._check()
            yield item

    def _ask(self, *_: object) -> None:
        is_second, self._asked = self._asked, True
        if is_second or not self._careful:
            self._check()
