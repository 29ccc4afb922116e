"""Spreads work over the processor's cores."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from kb.base.errors import KbError

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")

# For fewer files than this, starting processes costs more than it saves.
WORTH_SPREADING = 24
_MOST_WORKERS = 8
_ITEMS_PER_MESSAGE = 4

_work: Callable[[Any], Any]
_starting_lock = threading.Lock()


def spread(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. `work` is sent to each process once, so it may hold a lot."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cores == 1 or len(items) < WORTH_SPREADING:
        yield from map(work, items)
        return
    from concurrent.futures import BrokenExecutor

    with ExitStack() as stack:
        try:
            pool = stack.enter_context(_started_pool(work, min(cores, _MOST_WORKERS)))
        except BrokenExecutor:
            # No worker can start here, which costs only time.
            yield from map(work, items)
            return
        try:
            with _starting_safely():
                results = pool.map(_do, items, chunksize=_ITEMS_PER_MESSAGE)
            yield from results
        except BrokenExecutor as error:
            raise KbError(
                "A process that was reading files for kb died, perhaps for lack of memory.", "Run the command again."
            ) from error


@contextmanager
def _started_pool(work: Callable[[Any], Any], workers: int) -> "Iterator[Executor]":
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context
    from tempfile import TemporaryDirectory

    with ExitStack() as stack:
        # Forking is much the quickest, but is only safe on Linux, and with no other thread.
        method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
        handed: Callable[[Any], Any] | Path = work
        if method == "spawn":
            # In a file, since writing a lot to a process that has died without reading it blocks for ever.
            handed = Path(stack.enter_context(TemporaryDirectory(prefix="kb-work-")), "work")
            handed.write_bytes(pickle.dumps(work))
        with _starting_safely():
            pool = ProcessPoolExecutor(workers, get_context(method), _start, (handed,))
            stack.callback(pool.shutdown, cancel_futures=True)
            greetings = [pool.submit(os.getpid) for _ in range(workers)]
        for greeting in greetings:
            greeting.result()
        yield pool


@contextmanager
def _starting_safely() -> Iterator[None]:
    """Keeps a spawned Python from two things that it does by itself.

    It looks for modules in the current folder, which may be the untrusted repository. And it runs the main script
    again, which would wait for the very cache that its parent is filling.
    """
    with _starting_lock:
        was_set, main = os.environ.get("PYTHONSAFEPATH"), sys.modules["__main__"]
        os.environ["PYTHONSAFEPATH"] = was_set or "1"
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            if not was_set:
                del os.environ["PYTHONSAFEPATH"]


def _start(handed: Callable[[Any], Any] | Path) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = pickle.loads(handed.read_bytes()) if isinstance(handed, Path) else handed


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(item: Any) -> Any:
    return _work(item)
