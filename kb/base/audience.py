"""Who is being answered. A person is pointed to commands, and an agent, which may have no shell, to its tools."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class AgentCall:
    """A person is told how to add the vectors that an answer lacked. For an agent, the server adds them."""

    lacked_vectors = False


_call: ContextVar[AgentCall | None] = ContextVar("call", default=None)


@contextmanager
def answering_an_agent() -> Iterator[AgentCall]:
    token = _call.set(call := AgentCall())
    try:
        yield call
    finally:
        _call.reset(token)


def worded(for_person: str, *, for_agent: str) -> str:
    return for_agent if _call.get() else for_person


def note_missing_vectors() -> None:
    if call := _call.get():
        call.lacked_vectors = True
