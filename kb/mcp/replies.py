"""Turns a call into a reply within its budget."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kb.base.audience import answering_an_agent
from kb.base.repository import Repository
from kb.index.background import VectorFiller
from kb.mcp.answers import answer, asking_for
from kb.mcp.arguments import parsed
from kb.mcp.tools import Call
from kb.query.briefing.items import Reply
from kb.query.briefing.paging import page


class Replier:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._repository: Repository | None = None
        self._beside = ThreadPoolExecutor()
        self._filler: VectorFiller | None = None

    def reply(self, tool: type[Call], arguments: dict[str, Any]) -> Reply:
        call, warnings = parsed(tool, arguments), list[str]()
        repository = (self._repository and self._repository.afresh()) or Repository(self._folder, elsewhere=True)
        repository.warn = warnings.extend
        self._repository = repository
        # Every answer needs git's settings and its refs, and the two can be read at once.
        self._beside.submit(getattr, repository, "config")
        with answering_an_agent() as answering:
            asking = asking_for(repository, self._folder, call)
            sheet = answer(asking, call)
            sheet.notes += warnings
            if answering.lacked_vectors:
                self._filler = self._filler or VectorFiller(asking.repository)
                self._filler.nudge()
                sheet.notes += filter(None, [self._filler.failure])
            return page(sheet, call.max_tokens, call.cursor)

    def close(self) -> None:
        if self._filler:
            self._filler.close()
