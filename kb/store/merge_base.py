"""Finds the version of a record from which two branches went on. A squash or a rebase leaves no ancestry to say so."""

from collections.abc import Sequence
from functools import cached_property

from kb.records import layout
from kb.records.fields import differing_fields
from kb.records.merge import merge_pages
from kb.store import history
from kb.store.judgement import version_of
from kb.store.snapshot import File, Unit
from kb.store.store import Store


class SharedPast:
    def __init__(self, store: Store, our_tips: Sequence[str], their_tip: str) -> None:
        self._store = store
        self._our_tips = our_tips
        self._their_tip = their_tip

    def last_shared(self, at_fork: Unit, ours: Unit, theirs: Unit) -> Unit:
        """Their newest version that has reached our side."""
        paths = sorted({file.path for unit in (at_fork, ours, theirs) for file in unit if file})
        held = self._versions(self._our_history, paths)
        for version in self._versions(self._their_history, paths) if held else ():
            if version in held or any(self._includes(one, version, at_fork) for one in held):
                return version
        return at_fork

    def _includes(self, whole: Unit, part: Unit, at_fork: Unit) -> bool:
        """Whether `whole` has all that `part` changed, as when a forge merged it with other lines of the file."""
        shelf = self._store.shelf
        if not (whole.record and part.record) or part == at_fork or part.entry not in (whole.entry, at_fork.entry):
            return False
        if whole.record.path != part.record.path or any(shelf.parsed(unit.record).error for unit in (whole, part)):
            return False
        base, ours, theirs = (version_of(shelf, unit) for unit in (at_fork, whole, part))
        if set(differing_fields(base.page, theirs.page)) & set(differing_fields(ours.page, theirs.page)):
            return False
        return merge_pages(base, ours, theirs).page.render() == ours.page.render()

    def _versions(self, commits_at: dict[str, list[str]], paths: list[str]) -> list[Unit]:
        """Newest first."""
        commits = sorted({commit for path in paths for commit in commits_at.get(path, ())}, key=self._age.__getitem__)
        return list(dict.fromkeys(self._unit_at(commit, paths) for commit in commits))

    def _unit_at(self, commit: str, paths: list[str]) -> Unit:
        files = [File(path, blob) for path in paths if (blob := self._store.objects.blob_at(commit, path))]
        return Unit(*(next((f for f in files if is_it(f.path)), None) for is_it in (layout.is_record, layout.is_entry)))

    @cached_property
    def _our_history(self) -> dict[str, list[str]]:
        return history.commits_by_path(self._store.repository.git, self._our_tips, [self._their_tip])

    @cached_property
    def _their_history(self) -> dict[str, list[str]]:
        return history.commits_by_path(self._store.repository.git, [self._their_tip], self._our_tips)

    @cached_property
    def _age(self) -> dict[str, int]:
        commits = self._store.repository.git.run("rev-list", "--topo-order", self._their_tip, *self._our_tips)
        return {commit: age for age, commit in enumerate(commits.split())}
