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


class Grounds:
    def __init__(self, catalog: Catalog, warnings: list[str]) -> None:
        self._catalog = catalog
        self._repository = catalog.store.repository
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

    def _claims(self, names: Iterable[str]) -> list[str]:
        """A part of the graph may be cited too, but has no standing."""
        return [name for name in dict.fromkeys(names) if name not in self._catalog.snapshot.nodes]

    def _entry_for(self, name: str) -> tuple[bool, tuple[Block, ...]]:
        headers = self._catalog.headers
        try:
            record_id = name if name in headers else resolve(name, map(Known, headers))
        except KbError:
            self._warnings.append(f"The spec cites {name}, which is no reviewed record that kb can read.")
            return False, (paragraph(literal(name), " is not among the reviewed records."),)
        record = self._catalog.summaries_of([record_id])[record_id]
        if record.replaced_by:
            self._warnings.append(f"The spec cites {record_id}, which {', '.join(record.replaced_by)} has superseded.")
        lines = [self._described(record)]
        lines += [self._described(headers[successor], "Replaced by ") for successor in record.replaced_by]
        return record.current and record.status != "proposed", tuple(lines)

    def _described(self, record: Summary, lead: str = "") -> Block:
        standing = "superseded" if record.replaced_by else record.standing
        sources = [self._source(source) for source in record.sources]
        if not any(source.is_file for source in record.sources):
            sources.append(self._pinned(self._catalog.commit, record.file, record.file))
        return paragraph(
            lead,
            Run(record.title, ("strong",)),
            " (",
            literal(record.id),
            f"): {standing}{', but its source has changed or gone' * record.stale}. Source: ",
            *[part for source in sources for part in (", ", source)][1:],
        )

    def _source(self, source: Source) -> Run:
        if source.is_file:
            return self._pinned(self._catalog.code_commit, source.path, source.place)
        return Run(source.place) if source.is_chat else literal(source.path, web_address(source.path))

    def _pinned(self, tip: str | None, path: str, label: str) -> Run:
        """To the commit that last wrote the file. Pinned to the tip, each commit would rewrite every ticket."""
        git = self._repository.git
        commit = tip and git.run("rev-list", "-1", tip, "--", f":(top,literal){path}")
        if commit and not git.run("ls-tree", "--full-tree", commit, "--", f":(literal){path}"):
            # That commit deleted it.
            commit = self._repository.commit_of(f"{commit}^")
        if not commit:
            return literal(label)
        return literal(f"{label} at {commit[:12]}", file_url(self._repository, commit, path))
