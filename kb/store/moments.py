"""Finds the commit of the knowledge that a revision or a date stands for."""

import bisect
import datetime

from kb.base.errors import KbError
from kb.records import layout
from kb.store.marks import is_later, mark_of
from kb.store.snapshot import Snapshot
from kb.store.store import Store

# Outside these, some systems cannot turn a date into seconds.
_EARLIEST, _LATEST = datetime.datetime(1970, 1, 3), datetime.datetime(3000, 1, 1)


class Unreviewed(KbError):
    def __init__(self, when: str, commit: str) -> None:
        super().__init__(f"{when} has not been reviewed.", "--pending adds what is proposed.")
        self.commit = commit


def commit_at(store: Store, when: str) -> str | None:
    """The knowledge as of one of its own commits, of a commit of the code, or of the end of a day. None before it."""
    tip = store.require_tip()
    if (seconds := _seconds(when)) is not None:
        return _last_by(store, seconds, store.reviewed)
    commit = _commit_of(store, when)
    if store.reviewed and store.repository.is_ancestor(commit, store.reviewed):
        return commit
    if store.repository.git.ask("merge-base", commit, tip):
        raise Unreviewed(when, commit)
    return _as_of_code(store, commit) if store.reviewed else None


def as_time(store: Store, when: str) -> str:
    """The same moment, in a form that means it in any repository."""
    if _seconds(when) is not None:
        return when
    return time_of(store, commit_at(store, when) or _commit_of(store, when)).isoformat()


def time_of(store: Store, commit: str) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(store.objects.commit(commit).commit_time, datetime.UTC)


def _commit_of(store: Store, when: str) -> str:
    # A clone that has never written has `origin/knowledge`, and no `knowledge`.
    names = [when, f"{store.names.remote}/{when}"] if when.startswith(store.names.branch) else [when]
    commit = next(filter(None, map(store.repository.commit_of, names)), None)
    if commit is None:
        raise KbError(f"{when!r} is neither a commit nor a date.", "Write a date as YYYY-MM-DD.")
    return commit


def _as_of_code(store: Store, code: str) -> str | None:
    """What was known at that commit's time, with the scan of it however late that came, and no scan of later code."""
    git, tip = store.repository.git, store.reviewed or ""
    scans = git.run("rev-list", "--first-parent", "--reverse", tip, "--", f":(top){layout.MARKS}").split()
    first_later = bisect.bisect(scans, False, key=lambda commit: _read_later_code(store, commit, code))
    if first_later < len(scans):
        tip = store.repository.commit_of(f"{scans[first_later]}^") or ""
    by_time = _last_by(store, store.objects.commit(code).commit_time, tip)
    return store.repository.ahead(by_time, scans[first_later - 1] if first_later else None)


def _read_later_code(store: Store, commit: str, code: str) -> bool:
    topics = (layout.DECISIONS, layout.GRAPH)
    files = {path: blob for path in map(layout.mark_path, topics) if (blob := store.objects.blob_at(commit, path))}
    marks = filter(None, map(Snapshot(store.shelf, files).mark, topics))
    return any(is_later(store, mark, mark_of(store, code, mark.extractor)) for mark in marks)


def _last_by(store: Store, seconds: int, tip: str | None) -> str | None:
    return (tip and store.repository.git.run("rev-list", "-1", "--first-parent", f"--min-age={seconds}", tip)) or None


def _seconds(when: str) -> int | None:
    # Python would also read a tag or an abbreviated commit such as 20240311 as a date.
    if "-" not in when:
        return None
    try:
        moment = datetime.datetime.fromisoformat(when if "T" in when or " " in when else f"{when}T23:59:59")
    except ValueError:
        return None
    return int(min(max(moment.replace(tzinfo=None), _EARLIEST), _LATEST).replace(tzinfo=moment.tzinfo).timestamp())
