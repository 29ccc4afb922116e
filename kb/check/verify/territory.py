"""The part of the repository that a decision speaks for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache

from kb.base.errors import KbError
from kb.base.patterns import compile_patterns
from kb.check.rules import Ruling
from kb.check.verify.subjects import Subject, was_edited
from kb.check.verify.technologies import ANY, Technology
from kb.check.verify.usage import Usage, Use, technology_of
from kb.check.waivers import waiver_at
from kb.index.catalog import Catalog
from kb.records.graph import WHOLE_REPOSITORY
from kb.records.rules import bans_of
from kb.sources.code.grammars import language_of


class Land:
    """What all territories ask of the repository, worked out once. There may be thousands of them."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.services = [node for node in usage.nodes if node.kind == "service" and node.folder]
        self._packages = {posixpath.dirname(path) for path in usage.manifests}
        self._packages |= {node.folder for node in self.services if node.folder and node.folder != WHOLE_REPOSITORY}
        self._running: dict[tuple[str, ...], list[str]] = {}

    def package_of(self, path: str) -> str:
        while (path := posixpath.dirname(path).rstrip("/")) and path not in self._packages:
            pass
        return path

    def running_in(self, patterns: list[str]) -> list[str]:
        """No patterns means all of it."""
        if (key := tuple(patterns)) not in self._running:
            self._running[key] = list(filter(matcher(patterns) if patterns else None, self.usage.running))
        return self._running[key]

    @cached_property
    def running_folders(self) -> set[str]:
        return {path[: slash.start()] for path in self.usage.running for slash in re.finditer("/", path)}

    @cached_property
    def service_folders(self) -> dict[str, set[str]]:
        """By each word that a title may call the service."""
        folders = defaultdict(set)
        for node in self.services:
            name = node.short_name.casefold()
            if node.folder and node.folder != WHOLE_REPOSITORY:
                for word in (re.sub(r"s?(?:[-_]?(?:service|svc))?$", "", name, count=1), name.removesuffix("s")):
                    folders[word].add(node.folder)
        return folders

    @cached_property
    def code_folders(self) -> dict[str, set[str]]:
        """By their own name, in the singular."""
        folders = defaultdict(set)
        for folder in {posixpath.dirname(path) for path in self.usage.running if language_of(path)}:
            folders[posixpath.basename(folder).casefold().removesuffix("s")].add(folder)
        return folders


class Territory:
    """No `patterns` means all of it."""

    def __init__(self, catalog: Catalog, subject: Subject, land: Land, technology: Technology) -> None:
        self._land, self._usage, self._technology = land, land.usage, technology
        header = subject.header
        # Paths that the prose happens to name are a hint at its package, and no limit within it.
        is_stated = (subject.entry and subject.entry.applies_to) or was_edited(catalog, header.id, "applies_to")
        if header.applies_to and (is_stated or not subject.entry):
            self.patterns = list(header.applies_to)
        else:
            folders = self._folders(subject, catalog.snapshot.records[header.id].header.services)
            self.patterns = [] if "" in folders else [f"/{folder}/**" for folder in sorted(folders)]
        self._covers = matcher(self.patterns)
        self._is_exempt = matcher([pattern for ban in bans_of(header) for pattern in ban.exceptions])
        source = header.sources[0].path if header.sources else None
        self._ruling = Ruling(header.id, header.title, header.number, "", header.file, source, "")

    def covers(self, path: str) -> bool:
        return not self.patterns or self._covers(path)

    @property
    def running(self) -> list[str]:
        return self._land.running_in(self.patterns)

    @cached_property
    def uses(self) -> list[Use]:
        """A manifest or a deployment above the territory counts too, unless it is there for code outside."""
        if not (uses := [use for use in self._usage.of(self._technology) if use.counts]):
            return []
        inside = [use for use in uses if self.covers(use.path) and not self._is_allowed(use)]
        stores = {node.name for node in self._usage.nodes if technology_of(node) == self._technology}
        users = [node for node in self._land.services if any(edge.to in stores for edge in node.edges)]
        folders = [f"{node.folder}/" for node in users if node.folder != WHOLE_REPOSITORY]
        own = self.running
        packages = set(map(self._land.package_of, own)) if self.patterns else set()
        above = [
            use
            for use in uses
            if not (self.covers(use.path) or self._is_allowed(use))
            and use.how != "import"
            and (use.how in ("image", "graph") or posixpath.dirname(use.path) in packages)
        ]
        is_ours = inside or any(path.startswith(tuple(folders)) for path in own)
        is_theirs = folders or len(uses) > len(inside) + len(above)
        return inside + (above if own and (is_ours or not is_theirs) else [])

    def _is_allowed(self, use: Use) -> bool:
        """What gets past the decision's rules is no drift either."""
        lines = ["", *self._usage.lines(use.path)][use.line - 1 : use.line + 1] if use.line else []
        waiver = waiver_at(self._ruling, lines[1], lines[0]) if lines[1:] else None
        return self._is_exempt(use.path) or bool(waiver and waiver.reason)

    def _folders(self, subject: Subject, listed: tuple[str, ...]) -> set[str]:
        header, title = subject.header, subject.header.title.casefold()
        purposes = re.findall(r"\b(?:for|in|keep|store|move) (?:the )?([\w-]+)|([\w-]+) service\b", title)
        wanted = {word.casefold().removesuffix("s") for word in (*listed, *(a or b for a, b in purposes))}
        folders = {folder for word in wanted for folder in self._land.service_folders.get(word, ())}
        if not folders and (listed or self._technology.ecosystem == ANY):
            # Each module of one program may have a store of its own.
            folders = {folder for word in wanted for folder in self._land.code_folders.get(word, ())}
        filed = {self._land.package_of(source.path) for source in header.sources if source.is_file} - {""}
        return folders or (filed & self._land.running_folders) or set(map(self._land.package_of, header.applies_to))


def matcher(patterns: list[str]) -> Callable[[str], bool]:
    return _matcher(tuple(patterns))


@lru_cache(maxsize=1024)
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    try:
        return compile_patterns(patterns).match_file
    except KbError:
        # `kb validate` names a pattern that is written wrongly.
        return patterns.__contains__
