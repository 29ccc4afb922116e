"""What an answer is drawn from."""

from functools import cached_property
from pathlib import Path

from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.query.briefing.items import Commits, Item, Sheet
from kb.query.system.graph import System
from kb.records.summary import Summary
from kb.records.vocabulary import GROUNDINGS, UNSTATED_GROUNDINGS
from kb.store.store import Store

_COMMIT_DIGITS = 10


class Asking:
    """One question's view of a repository. `unverified` lets in the records that nobody on the team stated."""

    def __init__(
        self,
        repository: Repository,
        folder: Path,
        scope: Scope,
        *,
        unverified: bool = False,
        progress: Progress = silently,
    ) -> None:
        self.repository = repository
        self.folder = folder
        self.scope = scope
        self.unverified = unverified
        self.groundings = [name for name in GROUNDINGS if unverified or name not in UNSTATED_GROUNDINGS]
        self.progress = progress

    @cached_property
    def store(self) -> Store:
        return Store(self.repository)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.store, self.scope)

    @cached_property
    def system(self) -> System:
        return System(self.catalog)

    @property
    def checkout(self) -> str:
        head = shortened(self.repository.commit_of("HEAD")) or "no commit"
        return f"{self.repository.top.name} at {head}" if self.repository.top else ""

    def may_see(self, summary: Summary) -> bool:
        return summary.is_claim and summary.grounding in self.groundings

    def sheet(self, items: list[Item], notes: list[str], *, reads_code: bool, sections: tuple[str, ...] = ()) -> Sheet:
        """Code can be asked about before there is any knowledge."""
        catalog = self.catalog if self.store.tip else None
        knowledge, code = (catalog.commit, catalog.code_commit) if catalog else (None, self.store.source_tip)
        commits = Commits(shortened(knowledge), shortened(code), self.checkout if reads_code else "")
        own = [*map(str, catalog.problems), *catalog.notes] if catalog else []
        return Sheet(commits, items, [*notes, *own], sections)


def shortened(commit: str | None) -> str | None:
    return commit and commit[:_COMMIT_DIGITS]
