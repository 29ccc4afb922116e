"""What an agent was given in a conversation, by kb or as its instructions. To say that again decides nothing."""

import re

from kb.query.briefing.items import NOTICE
from kb.sources.chats.conversation import ACTS, Turn

_KBS_TOOL = re.compile(r"(?:^|[_./ -])kb[_./-]", re.IGNORECASE)
_KBS_CALL = re.compile(r"(?:^|[\s;&|(/\"'])kb(?:\.exe)? +(?:-C +\S+ +)?[a-z]{2}|\.knowledge\b|\bknowledge:\w")
_RECORD_ID = re.compile(r"(?<![\w-])[a-z0-9][a-z0-9-]{0,90}-[0-9a-f]{6,12}(?![\w-])")
_RUN_OF_WORDS = 4
_MOST_RUNS = 300_000
_MOST_IDS = 2000


class Given:
    """Is shown each turn in order."""

    def __init__(self) -> None:
        self.record_ids: dict[str, None] = {}
        # Each act's place among the acts, and how many acts had passed when a run of words was first given.
        self._acts: dict[str, int] = {}
        self._served: dict[int, int] = {}
        self._injected: dict[int, int] = {}

    @property
    def size(self) -> int:
        return len(self._served) + len(self._injected)

    def see(self, turn: Turn) -> None:
        if turn.role in ACTS:
            self._acts.setdefault(turn.key, len(self._acts))
        elif turn.role in ("tool", "injected") and _is_from_kb(turn):
            self._note(self._served, turn.text)
            if len(self.record_ids) < _MOST_IDS:
                self.record_ids |= dict.fromkeys(_RECORD_ID.findall(turn.text))
        elif turn.role == "injected":
            self._note(self._injected, turn.text)

    def holds(self, quote: str, act: Turn, *, is_the_persons: bool) -> bool:
        """Whether most of the quote was given before the act. A person may restate their own instructions."""
        place, runs = self._acts.get(act.key, 0), _runs(quote)
        tables = [self._served] if is_the_persons else [self._served, self._injected]
        given = sum(any(table.get(run, place + 1) <= place for table in tables) for run in runs)
        return given * 2 > len(runs)

    def _note(self, table: dict[int, int], text: str) -> None:
        if len(table) < _MOST_RUNS:
            for run in _runs(text):
                table.setdefault(run, len(self._acts))


def _is_from_kb(turn: Turn) -> bool:
    """The user may call the server anything, but each of its replies bears the notice."""
    return bool(_KBS_TOOL.search(turn.tool) or _KBS_CALL.search(turn.call)) or NOTICE in turn.text


def _runs(text: str) -> list[int]:
    words = re.findall(r"[^\W_]+", text.replace("\\n", " ").casefold())
    return [hash(run) for run in zip(*(words[start:] for start in range(_RUN_OF_WORDS)), strict=False)]
