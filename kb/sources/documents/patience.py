"""Gives up on a document that is within every other limit and would still take minutes, as a flood of marks does."""

import signal
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from kb.base.errors import Unreadable

# Of processor time, which a busy machine does not use up.
MAX_SECONDS = 5.0
_SECONDS_TO_REPEAT = 0.05

P = ParamSpec("P")
T = TypeVar("T")


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no parser takes it for a fault of its own."""


def in_time(read: Callable[P, T]) -> Callable[P, T]:
    """The parsers have no way to be told to stop, so a signal stops them."""

    @wraps(read)
    def limited(*arguments: P.args, **options: P.kwargs) -> T:
        if not _timer_is_free():
            return read(*arguments, **options)
        try:
            return _with_timer(lambda: read(*arguments, **options))
        except _OutOfTime:
            raise Unreadable(f"the document takes more than {MAX_SECONDS:g} seconds to read") from None

    return limited


def _timer_is_free() -> bool:
    """Windows has none, only the main thread gets its signal, and a profiler may be using it."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and hasattr(signal, "setitimer") and signal.getsignal(signal.SIGPROF) == signal.SIG_DFL


def _with_timer(work: Callable[[], T]) -> T:
    end = time.thread_time() + MAX_SECONDS

    def stop_if_due(*_: object) -> None:
        # The timer counts the work of other threads too.
        left = end - time.thread_time()
        # Python drops what is raised inside a finalizer, so the signal comes again until the work has stopped.
        signal.setitimer(signal.ITIMER_PROF, max(left, _SECONDS_TO_REPEAT))
        if left <= 0:
            raise _OutOfTime

    signal.signal(signal.SIGPROF, stop_if_due)
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
    try:
        return work()
    finally:
        # A signal that is on its way would set the timer again.
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
