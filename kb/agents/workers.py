"""Runs work on a few threads that Ctrl-C need not wait for, as it must for those of an executor."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import TypeVar

from kb.base.progress import Progress

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], items: Sequence[T], threads: int, progress: Progress, label: str) -> list[R]:
    """The results, in the order of the items."""
    waiting = deque(enumerate(items))
    results: dict[int, R] = {}
    finished: SimpleQueue[BaseException | None] = SimpleQueue()

    def take_turns() -> None:
        while True:
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            try:
                results[index] = work(item)
                finished.put(None)
            except BaseException as error:  # noqa: BLE001
                waiting.clear()
                finished.put(error)

    try:
        for _ in range(min(threads, len(items))):
            threading.Thread(target=take_turns, daemon=True).start()
        for _ in progress(range(len(items)), label):
            if error := finished.get():
                raise error
    finally:
        waiting.clear()
    return [results[index] for index in range(len(items))]
