"""Says how each record that a spec rests on stands today, and where it comes from."""

from collections.abc import Iterable
from functools import cache

from kb.base.errors import KbError
from kb.index.catalog import Catalog
from kb.records.ids import Known, resolve
from kb.records.summary import Summary
from kb.records.types import Source
from kb.remotes.trackers.prose import Block, Run, bullets, heading, literal, paragraph, web_address
from kb.review.links import file_url
from kb.spec.citable import Citable, as_cited, may_bind, split_name, why_not_the_teams


class Grounds:
    def __init__(self, catalog: Catalog, warnings: list[str]) -> None:
        self._catalog = catalog
        self._citable = Citable(catalog)
        self._warnings = warnings
        self._entry = cache(self._entry_for)

    def sections(self, names: Iterable[str], binding_title: str) -> list[Block]:
        entries = dict.fromkeys(map(self._entry, self._claims(names)))
        blocks = []
        for binding, title in ((True, binding_title), (False, "Cited, but not binding")):
            if items := [item for binds, item in entries if binds == binding]:
                blocks += [heading(title), bullets(items)]
        return blocks

    def not_binding(self, names: Iterable[str]) -> list[str]:
        return [name for name in self._claims(names) if not self._entry(name)[0]]

    def lapsed_labels(self, names: Iterable[str]) -> list[str]:
        """What the rules of those that do not bind go by."""
        headers = filter(None, map(self._citable.header, self.not_binding(names)))
        return [header.id if split_name(header.id)[0] else header.number or header.id for header in headers]

    def _claims(self, names: Iterable[str]) -> list[str]:
        """A part of the graph may be cited too, but has no standing."""
        return [name for name in dict.fromkeys(names) if name not in self._catalog.snapshot.nodes]

    def _entry_for(self, name: str) -> tuple[bool, tuple[Block, ...]]:
        repo, own_name = split_name(name)
        catalog = self._citable.catalog_of(repo)
        if not (catalog and (record_id := _id_of(own_name, catalog))):
            self._warnings.append(f"The spec cites {name}, which is no reviewed record that kb can read.")
            return False, (paragraph(literal(name), " is not among the reviewed records."),)
        own = catalog.summaries_of([record_id])[record_id]
        record = as_cited(repo, own)
        if record.replaced_by:
            self._warnings.append(f"The spec cites {record.id}, which {', '.join(record.replaced_by)} has superseded.")
        elif not may_bind(record):
            self._warnings.append(f"The spec cites {record.id}, which does not bind: {_standing(record)}.")
        heirs = (as_cited(repo, catalog.headers[key]) for key in own.replaced_by)
        lines = [_described(catalog, record), *(_described(catalog, heir, "Replaced by ") for heir in heirs)]
        return may_bind(record), tuple(lines)


def _id_of(name: str, catalog: Catalog) -> str | None:
    try:
        return name if name in catalog.headers else resolve(name, map(Known, catalog.headers))
    except KbError:
        return None


def _standing(record: Summary) -> str:
    standing = "superseded" if record.replaced_by else record.standing
    return ", but ".join(filter(None, [standing, why_not_the_teams(record)]))


def _described(catalog: Catalog, record: Summary, lead: str = "") -> Block:
    sources = [_source(catalog, source) for source in record.sources]
    if not any(source.is_file for source in record.sources):
        sources.append(_pinned(catalog, catalog.commit, record.file, record.file))
    return paragraph(
        lead,
        Run(record.title, ("strong",)),
        " (",
        literal(record.id),
        f"): {_standing(record)}{', but its source has changed or gone' * record.stale}. Source: ",
        *[part for source in sources for part in (", ", source)][1:],
    )


def _source(catalog: Catalog, source: Source) -> Run:
    if source.is_file:
        return _pinned(catalog, catalog.code_commit, source.path, source.place)
    return Run(source.place) if source.is_chat else literal(source.path, web_address(source.path))


def _pinned(catalog: Catalog, tip: str | None, path: str, label: str) -> Run:
    """To the commit that last wrote the file. Pinned to the tip, each commit would rewrite every ticket."""
    repository = catalog.store.repository
    git = repository.git
    commit = tip and git.run("rev-list", "-1", tip, "--", f":(top,literal){path}")
    if commit and not git.run("ls-tree", "--full-tree", commit, "--", f":(literal){path}"):
        # That commit deleted it.
        commit = repository.commit_of(f"{commit}^")
    if not commit:
        return literal(label)
    return literal(f"{label} at {commit[:12]}", file_url(repository, commit, path))
