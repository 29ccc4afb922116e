"""The records that a spec may cite: this repository's by id, and a linked one's as `REPO:ID`."""

from functools import cached_property

from msgspec.structs import replace

from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.checkouts import qualified
from kb.records.summary import Summary
from kb.store.linked import Linked, opened, team_list


def may_bind(summary: Summary) -> bool:
    return summary.is_the_teams and summary.current and summary.status != "proposed"


def why_not_the_teams(summary: Summary) -> str:
    return {"model": "from a model", "external": "from outside the team"}.get(summary.grounding, "")


def split_name(name: str) -> tuple[str | None, str]:
    """The linked repository, if it names one, and the record's name there."""
    repo, _, own = name.rpartition(":")
    return repo or None, own


def as_cited(repo: str | None, summary: Summary) -> Summary:
    """With the ids that it and its successors go by here."""
    heirs = tuple(qualified(repo, key) for key in summary.replaced_by)
    return replace(summary, id=qualified(repo, summary.id), replaced_by=heirs)


class Citable:
    def __init__(self, catalog: Catalog) -> None:
        self._catalogs: dict[str | None, Catalog] = {None: catalog}

    def catalog_of(self, repo: str | None) -> Catalog | None:
        """None for one that is not linked, cannot be read here, or has no knowledge."""
        if repo and repo not in self._catalogs and (store := self.linked.stores.get(repo)) and store.tip:
            self._catalogs[repo] = Catalog(store, REVIEWED)
        return self._catalogs.get(repo)

    def header(self, name: str) -> Summary | None:
        repo, key = split_name(name)
        header = catalog.headers.get(key) if (catalog := self.catalog_of(repo)) else None
        return header and as_cited(repo, header)

    def binds(self, name: str) -> bool:
        return bool((header := self.header(name)) and may_bind(header))

    @cached_property
    def linked(self) -> Linked:
        return opened(team_list(self._catalogs[None].store), dry=True)
