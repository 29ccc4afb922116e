"""Questions about the past of the knowledge branch and of the code."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from kb.base.errors import KbError
from kb.base.git import Git
from kb.records import layout
from kb.records.types import Mark
from kb.store.snapshot import File
from kb.store.store import Store

_COMMIT = "\x01"


def commits_by_path(git: Git, tips: Sequence[str], since: Sequence[str]) -> dict[str, list[str]]:
    """For each path, the commits that changed it, newest first."""
    touched = defaultdict(list)
    options = ("--topo-order", "--diff-merges=first-parent", "--no-renames", "--name-only")
    for commit, paths in _log(git, "%H", *options, *tips, "--not", *since, "--"):
        for path in paths:
            touched[path].append(commit)
    return touched


def last_version(store: Store, record_id: str) -> File | None:
    """A deleted record as it last stood on the knowledge branch."""
    options = ("--first-parent", "--no-renames", "--name-only", "--diff-filter=D")
    for parents, paths in _log(
        store.repository.git, "%P", *options, store.require_tip(), "--", f":/{layout.DECISIONS}"
    ):
        for path in filter(layout.is_record, paths):
            file = File(path, blob) if (blob := store.objects.blob_at(parents.split()[0], path)) else None
            record = store.shelf.parsed(file).record
            if record and record.header.id == record_id:
                return file
    return None


def commit_at(store: Store, when: str) -> str | None:
    """The knowledge as of one of its own commits, of a commit of the code, or of the end of a day."""
    store.require_tip()
    try:
        moment = datetime.datetime.fromisoformat(when if "T" in when or " " in when else f"{when}T23:59:59")
    except ValueError:
        commit = store.repository.commit_of(when)
        if commit is None:
            raise KbError(f"{when!r} is neither a commit nor a date.", "Write a date as YYYY-MM-DD.") from None
        if store.repository.git.ask("merge-base", commit, store.require_tip()):
            return commit
        moment = datetime.datetime.fromtimestamp(store.objects.commit(commit).commit_time)
    before = f"--min-age={max(0, int(moment.timestamp()))}"
    return (
        store.reviewed and store.repository.git.run("rev-list", "-1", "--first-parent", before, store.reviewed)
    ) or None


def first_seen(store: Store, commit: str, paths: Collection[str]) -> dict[str, datetime.date]:
    """The day on which each file was added, through renames that left it as it was. A shallow clone may not know."""
    patterns = sorted({f":(top)*{PurePosixPath(path).suffix}" for path in paths})
    name_then = {path: path for path in paths}
    days = {}
    options = ("--topo-order", "--root", "--find-renames=100%", "--diff-filter=AR", "--name-status")
    for heading, words in _log(store.repository.git, "%as %P", *options, commit, "--", *patterns):
        day, *parents = heading.split()
        remaining = iter(words)
        for status in remaining:
            earlier = next(remaining) if status.startswith("R") else None
            if (path := name_then.pop(next(remaining), None)) is None:
                continue
            if earlier:
                name_then[earlier] = path
            elif parents or not store.repository.shallow:
                days[path] = datetime.date.fromisoformat(day)
    return days


def is_later(store: Store, one: Mark | None, other: Mark | None) -> bool:
    """Whether `one` is from a later scan. Where history cannot tell, the commits' own times do."""
    if one is None or other is None:
        return one is not None
    if one.commit != other.commit and store.objects.has(one.commit) and store.objects.has(other.commit):
        for older, newer in ((one, other), (other, one)):
            if store.repository.is_ancestor(older.commit, newer.commit):
                return newer is one
    return (one.committed, one.extractor) > (other.committed, other.extractor)


def _log(git: Git, heading: str, *arguments: str) -> Iterator[tuple[str, list[str]]]:
    output = git.run("-c", "log.follow=false", "log", "-z", "--no-relative", f"--format={_COMMIT}{heading}", *arguments)
    for block in output.split(_COMMIT)[1:]:
        first, _, rest = block.partition("\0")
        yield first, [word for word in rest.removeprefix("\n").split("\0") if word]
