"""Remembers how much of each local proposal the remote has held, since a forge deletes the branch that it merged."""

from kb.store.store import Store


def last_published(store: Store, branch: str) -> str | None:
    return store.repository.commit_of(_ref(branch))


def note_published(store: Store) -> None:
    for branch in map(store.names.proposal, store.topics):
        local, remote = store.local(branch), store.remote(branch)
        if local and remote and (shared := store.repository.git.ask("merge-base", local, remote)):
            noted = last_published(store, branch)
            # A new branch of the same name shares only the knowledge with ours, which is no news.
            if not (noted and store.repository.is_ancestor(shared, noted)):
                store.repository.git.run("update-ref", _ref(branch), shared)


def _ref(branch: str) -> str:
    return f"refs/kb/published/{branch}"
