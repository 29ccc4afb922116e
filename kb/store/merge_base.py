"""Finds the version of a record from which two branches went on. A squash or a rebase leaves no ancestry to say so."""

from collections.abc import Sequence
from functools import cache, cached_property

from kb.records import layout
from kb.records.fields import differing_fields
from kb.records.merge import merge_pages
from kb.store import history
from kb.store.judgement import version_of
from kb.store.snapshot import File, Unit
from kb.store.store import Store


class _Branch:
    """The commits that only one side has."""

    def __init__(self, store: Store, tips: Sequence[str], others: Sequence[str]) -> None:
        self._store = store
        self._tips, self._others = tips, others

    def commits_to(self, paths: list[str]) -> list[str]:
        """Those that changed these files, newest first."""
        commits = {commit for path in paths for commit in self._commits_at.get(path, ())}
        return sorted(commits, key=lambda commit: -self._lineage[commit][0])

    def starts_of(self, commit: str) -> frozenset[str]:
        """The shared commits that this one grew from."""
        return self._lineage[commit][1]

    @cached_property
    def _commits_at(self) -> dict[str, list[str]]:
        return history.commits_by_path(self._store.repository.git, self._tips, self._others)

    @cached_property
    def _lineage(self) -> dict[str, tuple[int, frozenset[str]]]:
        options = ("--topo-order", "--reverse", "--parents")
        listing = self._store.repository.git.run("rev-list", *options, *self._tips, "--not", *self._others, "--")
        found: dict[str, tuple[int, frozenset[str]]] = {}
        for place, (commit, *parents) in enumerate(map(str.split, listing.splitlines())):
            found[commit] = place, frozenset().union(*(found[one][1] if one in found else [one] for one in parents))
        return found


class SharedPast:
    def __init__(self, store: Store, our_tips: Sequence[str], their_tip: str, forks: Sequence[str]) -> None:
        self._store = store
        self._forks = frozenset(forks)
        self._ours, self._theirs = _Branch(store, our_tips, [their_tip]), _Branch(store, [their_tip], our_tips)

    def last_shared(self, record_id: str, at_fork: Unit, ours: Unit, theirs: Unit) -> Unit:
        """Their newest version that has reached our side."""
        paths = sorted({file.path for unit in (at_fork, ours, theirs) for file in unit if file})
        unit_at = cache(lambda commit: self._unit_at(commit, record_id, paths))
        our_commits = self._ours.commits_to(paths)
        for their_commit in self._theirs.commits_to(paths) if our_commits else ():
            version = unit_at(their_commit)
            for our_commit in our_commits:
                if version == unit_at(our_commit) or self._includes(unit_at(our_commit), version, at_fork):
                    starts = self._theirs.starts_of(their_commit) | self._ours.starts_of(our_commit)
                    # On a side branch that left earlier, both may have held what is older than the fork's version.
                    if starts >= self._forks or at_fork in map(unit_at, starts):
                        return version
        return at_fork

    def _unit_at(self, commit: str, record_id: str, paths: list[str]) -> Unit:
        files = [File(path, blob) for path in paths if (blob := self._store.objects.blob_at(commit, path))]
        unit = Unit(*(next((f for f in files if is_it(f.path)), None) for is_it in (layout.is_record, layout.is_entry)))
        # It only seems dismissed if its file had another name then.
        return self._store.snapshot(commit).unit(record_id) if unit.dismissed else unit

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
