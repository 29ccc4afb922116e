"""Scans only go forward: an older clone or an older kb would otherwise propose to undo newer facts."""

from kb.records.types import Mark
from kb.store.store import Store


def reason_to_hold(store: Store, last: Mark | None, this: Mark) -> str | None:
    """Why this scan must propose nothing, if so."""
    if last is None:
        return None
    if last.extractor > this.extractor:
        return "a newer version of kb made the last scan. Upgrade kb"
    if _is_behind(store, last, this):
        return (
            f"the last scan read commit {last.commit[:12]}, which `{store.source_branch or 'HEAD'}` does not contain "
            "here. Pull first, or pass --force if that commit was abandoned"
        )
    return None


def _is_behind(store: Store, last: Mark, this: Mark) -> bool:
    repository = store.repository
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
