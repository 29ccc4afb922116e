"""What a broken record said when it could last be read."""

from kb.records import layout
from kb.records.types import Header
from kb.store.history import read_log
from kb.store.snapshot import File, Snapshot
from kb.store.store import Store


def last_readable_headers(store: Store, snapshot: Snapshot, commit: str | None) -> list[Header]:
    """Only a successor's file says what it replaces, so a slip in it would otherwise bring the old decision back."""
    wanted = {
        problem.file
        for record_id, problems in snapshot.broken.items()
        for problem in problems
        if layout.is_page(problem.file) and not snapshot.can_read(record_id)
    }
    if not (wanted and commit):
        return []
    folders = sorted({f":(top){path.partition('/')[0]}" for path in wanted})
    options = ("--full-history", "--topo-order", "--diff-merges=first-parent", "--no-renames", "--name-only")
    headers = []
    for version, paths in read_log(store.repository.git, "%H", *options, commit, "--", *folders):
        for path in sorted(wanted.intersection(paths)):
            blob = store.objects.blob_at(version, path)
            record = store.shelf.parsed(File(path, blob)).record if blob else None
            # What stood there before a deletion was another record.
            if record or not blob:
                wanted.remove(path)
            if record and not snapshot.can_read(record.header.id):
                headers.append(record.header)
    return headers
