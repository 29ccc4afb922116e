"""Reads the user's projects, each only when its knowledge has moved."""

from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version

from kb.base.errors import KbError
from kb.base.memo import Memo
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.portfolio.digest import Digest, Item, digest_of
from kb.portfolio.folder import portfolio_cache
from kb.portfolio.links import project_of
from kb.records.types import Problem
from kb.store.linked import personal_list
from kb.store.projects import knowledge_of

_DIGEST_VERSION = 1


@dataclass
class Portfolio:
    """A project that is `missing` is served as it was last read, if it ever was."""

    digests: dict[str, Digest] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    # Those whose records had to be read.
    read: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return sorted({*self.digests, *self.missing})

    @cached_property
    def by_reference(self) -> dict[str, Item]:
        return {item.reference: item for digest in self.digests.values() for item in digest.items}

    def items(self, *, unverified: bool) -> list[Item]:
        return [item for item in self.by_reference.values() if unverified or not item.unverified]

    def is_in_doubt(self, reference: str) -> bool:
        """Whether the record may be there, although it could not be read."""
        project, record_id = project_of(reference), reference.rpartition("/")[2]
        return project in self.missing or (project in self.digests and record_id in self.digests[project].broken)


def read_portfolio(*, writable: bool = False, afresh: bool = False) -> Portfolio:
    """Unless `writable`, not even a cache is written."""
    name = f"digests-{_DIGEST_VERSION}-{version('kb-knowledge')}"
    portfolio, memo = Portfolio(), Memo(portfolio_cache(), name, Digest, writable=writable)
    projects = {f"{project.name} {project.address}": project for project in sorted(personal_list())}
    known = memo.recall(projects)
    for key, project in projects.items():
        digest = known.get(key)
        try:
            store = knowledge_of(project, dry=not writable)
            if afresh or digest is None or digest.commit != (store.reviewed or ""):
                memo.keep({key: (digest := digest_of(project.name, Catalog(store, REVIEWED)))})
                portfolio.read.append(project.name)
        except (KbError, OSError) as error:
            portfolio.missing.append(project.name)
            portfolio.problems.append(project.problem(str(error)))
        if digest:
            portfolio.digests[project.name] = digest
            faults = (problem for problems in digest.broken.values() for problem in problems)
            portfolio.problems += [Problem(f"{project.name}: {one.file}", one.line, one.message) for one in faults]
    return portfolio
