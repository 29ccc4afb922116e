"""Turns a call into a reply within its budget, and any failure into an error that says what to do."""

import bisect
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import clipped
from kb.index.background import VectorFiller
from kb.mcp.answers import answer, asking_for
from kb.mcp.tools import LEAST_TOKENS, Call
from kb.query.briefing.items import DEFAULT_TOKENS, Reply
from kb.query.briefing.paging import harmless, page
from kb.query.briefing.text import fenced
from kb.query.briefing.tokens import estimate

_LINE_LETTERS = 300
_FENCED_FROM_TOKENS = 60
# Messages are worded for the command line.
_FOR_AN_AGENT = {
    r"Add --pending to see them.*|`kb show --pending .*": "Set include_pending to see what is not reviewed.",
    r"`kb graph` shows": "list_services shows",
    r"`kb graph (\S+)` shows": r"graph_query with service_id \1 shows",
    r"`kb list` shows every record\.": "Give some words to search for.",
    r"`kb restore .*": "Only a person can bring it back.",
    r"Add --unverified": "Set include_unverified",
    r"--service\b": "service_id",
    r"Run kb inside one, name one .*": "Ask the user to start the server in one, or as `kb -C DIR mcp`.",
}
_log = logging.getLogger(__name__)


class Replier:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._repository: Repository | None = None
        self._beside = ThreadPoolExecutor()
        self._filler: VectorFiller | None = None

    def reply(self, call: Call) -> Reply:
        self._repository = (self._repository and self._repository.afresh()) or Repository(self._folder, elsewhere=True)
        # Every answer needs git's settings and its refs, and the two can be read at once.
        self._beside.submit(getattr, self._repository, "config")
        asking = asking_for(self._repository, self._folder, call)
        sheet = answer(asking, call)
        if any(note.startswith("No vectors yet") for note in sheet.notes):
            self._filler = self._filler or VectorFiller(asking.repository)
            self._filler.nudge()
            sheet.notes += filter(None, [self._filler.failure])
        sheet.notes = list(map(_reworded, sheet.notes))
        return page(sheet, call.max_tokens, call.cursor)

    def close(self) -> None:
        if self._filler:
            self._filler.close()


def parsed(tool: type[Call], arguments: dict[str, Any]) -> Call:
    """Models often send null for what they leave out, and a number as text."""
    try:
        return msgspec.convert(
            {key: value for key, value in arguments.items() if value is not None}, tool, strict=False
        )
    except msgspec.ValidationError as error:
        reason = str(error).replace("`$.", "`").replace("Object ", "The call ")
        raise KbError(f"{reason}.", f"The arguments are: {', '.join(reversed(tool.__struct_fields__))}.") from error


def explained(error: BaseException, max_tokens: object = None) -> str:
    if isinstance(error, KbError):
        lines = [error.message, *error.hints]
    elif isinstance(error, ValueError) and "null" in str(error):
        lines = ["An argument holds a NUL character.", "Leave it out."]
    elif isinstance(error, OSError):
        lines = [str(error), "Ask the user to check that kb may write to the git directory, and that there is room."]
    else:
        _log.error("A tool failed.", exc_info=error)
        lines = [f"kb has a bug: {error!r}", "Ask the user to run `kb index --rebuild`, and to report this."]
    text = "\n".join(harmless(clipped(_reworded(line), _LINE_LETTERS)) for line in lines)
    budget = int(given) if (given := str(max_tokens)).isdecimal() and len(given) < 10 else DEFAULT_TOKENS
    budget = max(budget, LEAST_TOKENS)
    # An error may quote a record or a file's name. Only a tiny budget has no room for the fence.
    shown = fenced if budget >= _FENCED_FROM_TOKENS else str
    fitting = bisect.bisect(range(1, len(text) + 1), budget, key=lambda letters: estimate(shown(text[:letters])))
    return shown(text[:fitting])


def _reworded(text: str) -> str:
    for pattern, replacement in _FOR_AN_AGENT.items():
        text = re.sub(pattern, replacement, text)
    return text
