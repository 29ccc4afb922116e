"""A progress bar on stderr, for work that turns out to take a while."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LOG_LINES = 10


def with_progress(items: Collection[T], label: str, /) -> Iterator[T]:
    on_terminal = sys.stderr.isatty()
    remaining, last_word = iter(items), time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        waited = time.monotonic() - last_word
        if on_terminal and waited > _QUIET_SECONDS:
            yield from _with_bar(remaining, label, done, len(items))
        elif waited > _SECONDS_BETWEEN_LOG_LINES:
            from kb.cli import output

            output.note(f"{label}: {done:,} of {len(items):,}")
            last_word = time.monotonic()


def _with_bar(items: Iterator[T], label: str, done: int, total: int) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import track

    yield from track(items, label, total=total, completed=done, console=Console(stderr=True), transient=True)
