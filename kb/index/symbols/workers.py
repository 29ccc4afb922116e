"""Spreads work over the processor's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# For fewer files than this, starting processes costs more than it saves.
WORTH_SPREADING = 24
_MOST_WORKERS = 8
_ITEMS_PER_MESSAGE = 4

_work: Callable[[Any], Any]
_environment_lock = threading.Lock()


def spread(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. `work` is sent to each process once, so it may hold a lot."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cores == 1 or len(items) < WORTH_SPREADING:
        yield from map(work, items)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forking is much the quickest, but is only safe on Linux, and with no other thread.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    with _importing_safely():
        pool = ProcessPoolExecutor(min(cores, _MOST_WORKERS), get_context(method), _start, (work,))
    try:
        with _importing_safely():
            results = pool.map(_do, items, chunksize=_ITEMS_PER_MESSAGE)
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _importing_safely() -> Iterator[None]:
    """A spawned Python first looks for modules in the current folder, which may be the untrusted repository."""
    with _environment_lock:
        was_set = os.environ.get("PYTHONSAFEPATH")
        os.environ["PYTHONSAFEPATH"] = was_set or "1"
        try:
            yield
        finally:
            if not was_set:
                del os.environ["PYTHONSAFEPATH"]


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(item: Any) -> Any:
    return _work(item)
