"""Turns any failure into an error that says what to do, within the call's budget."""

import bisect
import logging

from kb.base.errors import KbError
from kb.base.repository import NoRepository
from kb.base.text import clipped
from kb.mcp.tools import LEAST_TOKENS
from kb.query.briefing.items import DEFAULT_TOKENS
from kb.query.briefing.paging import harmless
from kb.query.briefing.text import fenced
from kb.query.briefing.tokens import estimate

_LINE_LETTERS = 300
_FENCED_FROM_TOKENS = 60
_log = logging.getLogger(__name__)


def explained(error: BaseException, max_tokens: object = None) -> str:
    """`max_tokens` is as it was sent, and may itself be what is wrong."""
    text = "\n".join(harmless(clipped(line, _LINE_LETTERS)) for line in _lines(error))
    budget = int(given) if (given := str(max_tokens)).isdecimal() and len(given) < 10 else DEFAULT_TOKENS
    budget = max(budget, LEAST_TOKENS)
    # An error may quote a record or a file's name. Only a tiny budget has no room for the fence.
    shown = fenced if budget >= _FENCED_FROM_TOKENS else str
    fitting = bisect.bisect(range(1, len(text) + 1), budget, key=lambda letters: estimate(shown(text[:letters])))
    return shown(text[:fitting])


def _lines(error: BaseException) -> list[str]:
    if isinstance(error, NoRepository):
        return [error.message, "Ask the user to start the server in one, or as `kb -C DIR mcp`."]
    if isinstance(error, KbError):
        return [error.message, *error.hints]
    if isinstance(error, OSError):
        return [str(error), "Ask the user to check that kb may write to the git directory, and that there is room."]
    _log.error("A tool failed.", exc_info=error)
    return [f"kb has a bug: {error!r}", "Ask the user to run `kb index --rebuild`, and to report this."]
