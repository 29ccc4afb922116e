"""Reads the branch's commits as steps of review, whichever way each proposal was merged."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

from kb.records import layout
from kb.store.lineage import Commit, Edits, Person
from kb.store.store import Store

Via = Literal["kb approve", "merge", "squash", "rebase", "fast-forward"]

# A rebase writes its commits one straight after another.
_REBASE_SECONDS = 10


@dataclass(frozen=True)
class Step:
    """A scan is proposed, a person's own change is written, and what was under review lands."""

    role: Literal["proposed", "written", "landed"]
    commit: Commit
    edits: Edits
    # None where git did not keep it.
    by: Person | None
    time: int
    # For what was written: it became knowledge at once, and was not part of a proposal.
    direct: bool = False
    via: Via | None = None
    # For what landed: the files, by bare name, that people's own commits changed on the way.
    written: frozenset[str] = frozenset()
    # For what landed: the commit that may have swallowed other people's changes.
    folded: Commit | None = None


class Steps:
    def __init__(self, store: Store, commits: Mapping[str, Commit]) -> None:
        self._store, self._commits = store, commits
        self._unseen = set(commits)
        self._order = {commit: position for position, commit in enumerate(commits)}
        branch = re.escape(store.names.branch)
        self._joining = re.compile(rf"Merge (?:remote-tracking )?branch '(?:[^']*/)?{branch}'")

    def reviewed(self, tip: str) -> list[Step]:
        """Oldest first."""
        steps: list[Step] = []
        lines = [self._line(tip)]
        while lines:
            line = lines[-1]
            if not line:
                lines.pop()
            elif self._joins_clones(commit := line.pop()):
                lines += [self._line(parent) for parent in commit.parents[1:]]
            else:
                steps += self._steps_from(commit, line)
        return _without_repeats(sorted(_with_late_arrivals(steps), key=lambda step: step.time))

    def proposed(self, tips: Sequence[str]) -> list[Step]:
        return _without_repeats(sorted(self._under_review(self._reach(tips)), key=lambda step: step.time))

    def _steps_from(self, commit: Commit, later: list[Commit]) -> Iterator[Step]:
        """Takes from `later` what landed together with the commit."""
        (author, authored), (committer, committed) = commit.author, commit.committer
        merger = None if committer.is_forge else committer
        side = list(self._under_review(self._reach(commit.parents[1:])))
        yield from side
        if not side and commit.proposer:
            yield Step("proposed", commit, commit.edits, *commit.proposer)
        if commit.action == "approve":
            landing = _landing([commit], side, author, authored, "kb approve")
            yield landing if side else replace(landing, folded=commit)
        elif len(commit.parents) > 1 and commit.action != "propose":
            yield _landing([commit], side, None if author.is_forge else author, committed, "merge")
        elif _is_squash(commit):
            # On a forge the author is who opened the pull request. By hand it is who merged, and git quotes the rest.
            by_hand = author == committer and not commit.pull_request
            proposer = commit.first_quoted_author if by_hand else author
            if commit.holds_a_scan:
                yield Step("proposed", commit, commit.edits, proposer, authored)
            else:
                side = [Step("written", commit, commit.edits, proposer or author, authored)]
                yield from side
            yield replace(_landing([commit], side, merger, committed, "squash"), folded=commit)
        elif commit.holds_a_scan or (author != committer and merger):
            series = [commit]
            while later and _is_rebased_with(later[-1], series[-1]) and _is_rebased(commit):
                series.append(later.pop())
            own = list(self._under_review(series))
            yield from own
            if _is_rebased(commit):
                yield _landing(series, [*side, *own], merger, series[-1].committer.time, "rebase")
            else:
                yield _landing(series, [*side, *own], None, committed, "fast-forward")
        elif commit.parents or not self._store.repository.shallow:
            yield Step("written", commit, commit.edits, author, authored, direct=True)

    def _under_review(self, commits: Sequence[Commit]) -> Iterator[Step]:
        for commit in commits:
            if commit.action == "approve":
                yield _landing([commit], [], *commit.author, "kb approve")
            elif commit.action == "propose" or len(commit.parents) == 1:
                yield Step("proposed" if commit.holds_a_scan else "written", commit, self._own(commit), *commit.author)

    def _own(self, commit: Commit) -> Edits:
        """Without what it only takes over from another parent."""
        blob_at, others = self._store.objects.blob_at, commit.parents[1:]
        if not others:
            return commit.edits
        return {path: edit for path, edit in commit.edits.items() if all(blob_at(p, path) != edit[1] for p in others)}

    def _joins_clones(self, commit: Commit) -> bool:
        """Such a merge approves nothing: both of its sides were knowledge already."""
        if len(commit.parents) < 2 or commit.pull_request or commit.action in ("approve", "propose"):
            return False
        if commit.action == "merge" or self._joining.match(commit.subject):
            return True
        return any(one.action == "approve" for one in self._chain(commit.parents[1]))

    def _line(self, tip: str) -> list[Commit]:
        line = list(self._chain(tip))
        self._unseen.difference_update(commit.id for commit in line)
        return line

    def _chain(self, tip: str) -> Iterator[Commit]:
        """The first parents that are not yet accounted for, newest first."""
        while tip in self._unseen:
            yield (commit := self._commits[tip])
            tip = next(iter(commit.parents), "")

    def _reach(self, tips: Sequence[str]) -> list[Commit]:
        """All ancestors that are not yet accounted for, oldest first."""
        found, frontier = [], list(tips)
        while frontier:
            line = self._line(frontier.pop())
            found += line
            frontier += [parent for commit in line for parent in commit.parents[1:]]
        return sorted(found, key=lambda commit: self._order[commit.id])


def _is_squash(commit: Commit) -> bool:
    if len(commit.parents) != 1:
        return False
    if commit.pull_request or len(commit.actions) > 1 or commit.subject.startswith("Squashed commit of"):
        return True
    return commit.holds_a_scan and (commit.action is None or bool(commit.co_authors))


def _is_rebased(commit: Commit) -> bool:
    return len(commit.parents) == 1 and commit.author != commit.committer


def _is_rebased_with(commit: Commit, earlier: Commit) -> bool:
    (committer, time), last = commit.committer, earlier.committer
    together = committer == last.person and abs(time - last.time) <= _REBASE_SECONDS
    # The one who merges may have reviewed too. Their commit then differs from a later one only in being older.
    rewritten = commit.author.person != committer or commit.author.time < last.time
    return together and rewritten and len(commit.parents) == 1 and commit.action != "approve" and not _is_squash(commit)


def _landing(series: Sequence[Commit], earlier: Sequence[Step], by: Person | None, time: int, via: Via) -> Step:
    edits = dict(series[0].edits)
    for commit in series[1:]:
        edits |= {path: (edits.get(path, edit)[0], edit[1]) for path, edit in commit.edits.items()}
    written = frozenset(layout.stem(path) for step in earlier if step.role == "written" for path in step.edits)
    folded = next((step.commit for step in earlier if step.role == "proposed" and _is_squash(step.commit)), None)
    # Clocks differ, but nothing lands before it is written.
    time = max([time, *(step.time for step in earlier)])
    return Step("landed", series[-1], edits, by, time, via=via, written=written, folded=folded)


def _with_late_arrivals(steps: Sequence[Step]) -> Iterator[Step]:
    """A reviewer's commit, and the scan under it, may arrive only after the record that it changed was approved.

    They then tell that record's story, and the approval's trailers need not.
    """
    in_review = (step for step in steps if step.role == "written" and not step.direct)
    versions = {(path, after) for step in in_review for path, (_, after) in step.edits.items() if after}
    for step in steps:
        if not versions or step.commit.action != "approve":
            yield step
            continue
        told = {layout.stem(path) for path, (_, after) in step.edits.items() if (path, after) in versions}
        if step.role == "proposed":
            untold = {path: edit for path, edit in step.edits.items() if not is_among(layout.stem(path), told)}
            yield replace(step, edits=untold)
        else:
            yield replace(step, written=step.written | told)


def is_among(record_id: str, file_names: Set[str]) -> bool:
    # A node's file is named without the kind that its id begins with.
    return not file_names.isdisjoint((record_id, record_id.partition("-")[2]))


def _without_repeats(steps: Sequence[Step]) -> list[Step]:
    """A proposal is rebuilt whenever the knowledge moves, and what it merely says again is no news."""
    offered: dict[str, str | None] = {}
    kept = []
    for step in steps:
        if step.role == "proposed":
            edits = {path: edit for path, edit in step.edits.items() if offered.get(path, "") != edit[1]}
            offered |= {path: after for path, (_, after) in edits.items()}
            kept.append(replace(step, edits=edits))
            continue
        if any(layout.is_entry(path) and not after for path, (_, after) in step.edits.items()) or step.commit.is_revert:
            for path in step.edits:
                offered.pop(path, None)
        kept.append(step)
    return kept
