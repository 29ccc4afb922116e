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


def retire_published(store: Store, branch: str, commit: str) -> None:
    """What is left of the proposal counts as never pushed from now on. The commit is kept from git's clean-up."""
    store.repository.git.run("update-ref", "--create-reflog", f"refs/kb/retired/{branch}", commit)
    store.repository.git.run("update-ref", "-d", _ref(branch))


def _ref(branch: str) -> str:
    return f"refs/kb/published/{branch}"
