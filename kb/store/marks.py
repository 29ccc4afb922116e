"""Scans only go forward: an older clone or an older kb would otherwise propose to undo newer facts."""

from collections.abc import Iterable

from kb.records.types import Mark
from kb.store.store import Store


def mark_of(store: Store, commit: str, extractor: int) -> Mark:
    committed = store.objects.commit(commit).commit_time
    return Mark(branch=store.source_branch, commit=commit, committed=committed, extractor=extractor)


def is_later(store: Store, one: Mark | None, other: Mark | None) -> bool:
    """Whether `one` is from a later scan. Where history cannot tell, the commits' own times do."""
    if one is None or other is None:
        return one is not None
    if one.commit != other.commit and store.objects.has(one.commit) and store.objects.has(other.commit):
        for older, newer in ((one, other), (other, one)):
            if store.repository.is_ancestor(older.commit, newer.commit):
                return newer is one
    return (one.committed, one.extractor) > (other.committed, other.extractor)


def reason_to_hold(store: Store, own: Mark | None, of_all_topics: Iterable[Mark | None], this: Mark) -> str | None:
    """Why a pass must propose nothing, if so."""
    if own and own.extractor > this.extractor:
        return "a newer version of kb made the last scan. Upgrade kb"
    for last in filter(None, of_all_topics):
        if is_behind(store, last, this.commit):
            return (
                f"the last scan read commit {last.commit[:12]}, which `{store.source_branch or 'HEAD'}` does not "
                "contain here. Pull first, or pass --force if that commit was abandoned"
            )
    return None


def is_behind(store: Store, last: Mark, commit: str) -> bool:
    """Whether a commit of the source branch lacks something that the last scan saw."""
    if last.branch and store.source_branch and last.branch != store.source_branch:
        return False
    repository, this = store.repository, mark_of(store, commit, last.extractor)
    published = store.remote(store.source_branch) if store.source_branch else None
    if store.objects.has(last.commit):
        if repository.is_ancestor(last.commit, this.commit):
            return False
        if repository.is_ancestor(this.commit, last.commit):
            return True
        # Amending or rebasing leaves the scanned commit behind, which is fine unless it had been published.
        if published and repository.is_ancestor(last.commit, published):
            return True
        return this.committed < last.committed
    # A shallow clone lacks old commits anyway, so only their times can tell.
    if repository.shallow:
        return this.committed < last.committed
    has_unpushed_commits = published is not None and published != this.commit
    return has_unpushed_commits or this.committed <= last.committed
