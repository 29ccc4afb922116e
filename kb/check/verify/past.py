"""What the source branch once had: its files, and the packages in its manifests."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from kb.check.verify.subjects import Subject
from kb.check.verify.technologies import Technology
from kb.check.verify.usage import SAMPLE
from kb.index.codebase import Blob
from kb.sources.codebase import Codebase
from kb.sources.inventory.dependencies import find_dependencies, is_manifest
from kb.sources.ownership import is_foreign
from kb.store.history import read_log
from kb.store.store import Store

_MOST_COMMITS = 5000
# So many of the newest versions of manifests are read, and as many again of the rest, evenly spread.
_MANIFEST_VERSIONS = 150


class Commit(NamedTuple):
    # 0 for the tip.
    age: int
    id: str
    day: datetime.date

    def __str__(self) -> str:
        return f"commit {self.id[:12]} of {self.day}"


class Edit(NamedTuple):
    commit: Commit
    status: str
    path: str
    old_blob: str
    blob: str


class Declaration(NamedTuple):
    commit: Commit
    path: str
    ecosystem: str
    name: str
    is_tool: bool


class Past:
    def __init__(self, store: Store, commit: str) -> None:
        self._store = store
        # Newest first.
        self.edits = list(self._edits(commit))
        self._declared: dict[Technology, list[Declaration]] = {}

    @cached_property
    def declarations(self) -> list[Declaration]:
        """Newest first. An old version that cannot be read is nobody's to mend, and only tells nothing."""
        edits = [edit for edit in self.edits if edit.status != "D" and is_manifest(edit.path)]
        edits = [edit for edit in edits if not (is_foreign(edit.path) or SAMPLE.search(edit.path))]
        found = []
        for edit in edits[:_MANIFEST_VERSIONS] + edits[_MANIFEST_VERSIONS :: len(edits) // _MANIFEST_VERSIONS or 1]:
            found += self._declared_by(edit)
        return found

    @cached_property
    def packages(self) -> set[tuple[str, str]]:
        return {(one.ecosystem, one.name) for one in self.declarations}

    @cached_property
    def deletions(self) -> dict[str, Commit]:
        """The last deletion of each path."""
        return {edit.path: edit.commit for edit in reversed(self.edits) if edit.status == "D"}

    @cached_property
    def moved(self) -> set[str]:
        """Deleted by a commit that added a file of the same content or name. Renames are slow to ask of git."""
        added: dict[Commit, set[str]] = defaultdict(set)
        for edit in self.edits:
            if edit.status == "A":
                added[edit.commit] |= {edit.blob, _stem(edit.path)}
        deleted = (edit for edit in self.edits if edit.status == "D" and self.deletions[edit.path] == edit.commit)
        return {edit.path for edit in deleted if added[edit.commit] & {edit.old_blob, _stem(edit.path)}}

    def leaving(self, last: Declaration) -> Commit:
        """The commit that next changed the manifest."""
        later = (one.commit for one in self.edits if one.path == last.path and one.commit.age < last.commit.age)
        return max(later, default=last.commit)

    def declarations_of(self, technology: Technology) -> list[Declaration]:
        """Newest first."""
        if technology not in self._declared:
            packages = {one for one in self.packages if technology.is_package(*one)}
            self._declared[technology] = [one for one in self.declarations if (one.ecosystem, one.name) in packages]
        return self._declared[technology]

    def is_after(self, commit: Commit, subject: Subject) -> bool:
        """Whether it came after the decision: by the commit that added its document, or else by its date."""
        written = self._arrival(subject)
        return commit.age < written.age if written else bool(subject.header.day and commit.day > subject.header.day)

    def is_before(self, commit: Commit, subject: Subject) -> bool:
        """Where there are only dates, a commit of the same day is neither before nor after."""
        written = self._arrival(subject)
        return commit.age >= written.age if written else bool(subject.header.day and commit.day < subject.header.day)

    def _arrival(self, subject: Subject) -> Commit | None:
        return self._arrivals.get(subject.header.sources[0].path) if subject.entry else None

    @cached_property
    def _arrivals(self) -> dict[str, Commit]:
        return {edit.path: edit.commit for edit in reversed(self.edits) if edit.status == "A"}

    def _declared_by(self, edit: Edit) -> list[Declaration]:
        code = Codebase([edit.path], lambda _: Blob(self._store.objects, edit.blob).read())
        return [
            Declaration(edit.commit, edit.path, one.ecosystem, one.name, one.tool)
            for one in find_dependencies(code, [edit.path])
        ]

    def _edits(self, tip: str) -> Iterator[Edit]:
        options = ("--first-parent", "--diff-merges=first-parent", "--root", "--raw", "--no-renames", "--no-abbrev")
        log = read_log(self._store.repository.git, "%H %cs", *options, f"--max-count={_MOST_COMMITS}", tip, "--")
        for age, (heading, words) in enumerate(log):
            name, day = heading.split()
            commit = Commit(age, name, datetime.date.fromisoformat(day))
            for row, path in zip(words[::2], words[1::2], strict=False):
                *_, old_blob, blob, status = row.split()
                yield Edit(commit, status, path, old_blob, blob)


def _stem(path: str) -> str:
    return PurePosixPath(path).stem
