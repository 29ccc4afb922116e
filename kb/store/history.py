"""Questions about the past of the knowledge branch and of the code."""

import datetime
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from kb.base.git import Git
from kb.records import layout
from kb.store.snapshot import File, Unit
from kb.store.store import Store


def commits_by_path(git: Git, tips: Sequence[str], since: Sequence[str]) -> dict[str, list[str]]:
    """For each path, the commits that changed it, newest first."""
    touched = defaultdict(list)
    options = ("--topo-order", "--diff-merges=first-parent", "--no-renames", "--name-only")
    for commit, paths in read_log(git, "%H", *options, *tips, "--not", *since, "--"):
        for path in paths:
            touched[path].append(commit)
    return touched


def before_dismissal(store: Store, record_id: str) -> Unit | None:
    """A record with its entry, as they stood when it was dismissed. None if it was not on the branch then."""
    options = ("--first-parent", "--no-renames", "--name-only", "--diff-filter=D", store.require_tip())
    for heading, paths in read_log(store.repository.git, "%H %P", *options, "--", *layout.RECORD_PATHSPECS):
        commit, parent, *_ = heading.split()
        files = [File(path, blob) for path in paths if (blob := store.objects.blob_at(parent, path))]
        deleted = store.shelf.parse_all(file for file in files if layout.is_record(file.path))
        if any(parsed.declared_id == record_id for parsed in deleted.values()):
            # If its entry went with it, that was a removal or a revert, and what stood before is no longer reviewed.
            return store.snapshot(parent).unit(record_id) if store.snapshot(commit).unit(record_id).dismissed else None
    return None


def first_seen(store: Store, commit: str, paths: Collection[str]) -> dict[str, datetime.date]:
    """The day on which each file was added, through renames that left it as it was. A shallow clone may not know."""
    patterns = sorted({f":(top)*{PurePosixPath(path).suffix}" for path in paths})
    name_then = {path: path for path in paths}
    days = {}
    options = ("--topo-order", "--root", "--find-renames=100%", "--diff-filter=AR", "--name-status")
    for heading, words in read_log(store.repository.git, "%as %P", *options, commit, "--", *patterns):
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


def read_log(git: Git, heading: str, *arguments: str) -> Iterator[tuple[str, list[str]]]:
    # A file's name could hold any fixed mark, and then pass for a commit.
    mark = os.urandom(8).hex()
    output = git.run(
        "-c", "log.follow=false", "log", "-z", "--no-relative", f"--format=tformat:{mark}{heading}", *arguments
    )
    for block in output.split(mark)[1:]:
        first, _, rest = block.partition("\0")
        yield first, [word for word in rest.removeprefix("\n").split("\0") if word]
