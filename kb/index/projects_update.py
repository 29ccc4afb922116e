"""Brings the index of many projects level with them, reading only those that changed."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from kb.base.errors import KbError
from kb.base.locks import taking_turns
from kb.base.progress import Progress
from kb.base.text import printable
from kb.base.user_settings import settings_path
from kb.index import indexing, lexical
from kb.index.catalog import Catalog
from kb.index.embedders import chosen_embedder
from kb.index.lexical import State, Stored, open_if_sound
from kb.index.projects import KEYS, MEMBERS, Joined, Member, Members, Reach, Watch
from kb.index.scope import REVIEWED
from kb.index.writing import commit, digest_of, key_of, writer_for
from kb.store.linked import Project
from kb.store.projects import knowledge_of, listed_projects
from kb.store.store import Store


def update(reach: Reach, progress: Progress, *, rebuild: bool) -> Joined:
    with taking_turns(reach.folder.with_suffix(".lock")):
        return _Update(reach, None if rebuild else open_if_sound(Joined, reach.folder)).run(progress)


def fill_vectors(reach: Reach, index: Joined, progress: Progress) -> None:
    """With a model that is at hand. Only `kb index` downloads one."""
    if (embedder := chosen_embedder()).identity is not None:
        from kb.index.vectors import Sidecar

        sidecar = Sidecar(reach.cache_dir, embedder)
        if sidecar.saved_table(index) is None:
            sidecar.complete(index, progress)


class _Update:
    def __init__(self, reach: Reach, old: Joined | None) -> None:
        self._reach, self._old = reach, old
        self._known = old.members.by_name if old else {}
        self._manifest, self._keys = (old.manifest(), old.keys()) if old else ({}, {})
        own = _ref_files(Store(reach.repository)) if reach.repository else []
        self._members = Members(Watch.over([settings_path(), *own]), {})
        self._projects, problems = listed_projects(reach.repository, personal=reach.personal)
        self._problems = list(problems.values())
        self._read: dict[str, int] = {}
        self._writer = writer_for(Joined, reach.folder, old)

    def run(self, progress: Progress) -> Joined:
        members = self._members.by_name
        for project in progress(self._projects, "Reading projects"):
            known = self._known.get(project.name)
            is_current = known and known.folder == str(project.folder) and known.watch and known.watch.holds
            try:
                members[project.name] = known if known and is_current else self._take_in(project)
            except KbError as error:
                self._problems.append(project.problem(error.message))
        for name in self._keys.keys() - members.keys():
            self._drop(self._keys.pop(name))
        state, old = self._state(), self._old
        if old and not self._read and (old.state, old.members) == (state, self._members):
            self._writer.wait_merging_threads()
        else:
            own = {lexical.MANIFEST: self._manifest, lexical.STATE: state, MEMBERS: self._members, KEYS: self._keys}
            commit(self._writer, own)
        index = Joined(self._reach.folder)
        index.read = self._read
        return index

    def _take_in(self, project: Project) -> Member:
        name, store = project.name, knowledge_of(project)
        watch = Watch.over(_ref_files(store))
        # The refs are read after they are watched, so that a move in between is not missed.
        store.reload()
        catalog = Catalog(store, REVIEWED)
        # Two projects may hold the very same record.
        salt, held = key_of(name), self._keys.get(name, [])
        new, outdated = indexing.backlog(catalog, {key ^ salt: 0 for key in held})
        stored = {key ^ salt: indexing.stored_for(catalog, summary) for key, summary in new.items()}
        self._drop([key ^ salt for key in outdated])
        for key, record in stored.items():
            self._add(key, replace(record, repo=name))
        self._keys[name] = [key for key in (*held, *stored) if key in self._manifest]
        self._read[name] = len(catalog.summaries)
        self._problems += (replace(one, file=printable(f"{name}:{one.file}")) for one in catalog.problems)
        notes = [f"{name}: {note}" for note in catalog.notes]
        return Member(str(project.folder), None if catalog.problems else watch, notes)

    def _add(self, key: int, stored: Stored) -> None:
        self._manifest[key] = indexing.content_key(stored)
        self._writer.add_document(indexing.document_for(key, self._manifest[key], stored))

    def _drop(self, keys: list[int]) -> None:
        for key in keys:
            self._writer.delete_documents_by_term("key", key)
            del self._manifest[key]

    def _state(self) -> State:
        return State(
            stamp=self._reach.stamp,
            source_branch=None,
            commit=None,
            code_commit=None,
            digest=digest_of(self._manifest.values()),
            has_proposals=False,
            problems=self._problems,
            notes=[note for member in self._members.by_name.values() for note in member.notes],
        )


def _ref_files(store: Store) -> list[Path]:
    """git replaces one of these whenever a ref moves that an answer depends on."""
    names, repository, source = store.names, store.repository, None
    # Whoever reads the branch names its fault.
    with suppress(KbError):
        source = store.source_branch
    branches = filter(None, (names.branch, source))
    refs = [ref(branch) for branch in branches for ref in (names.local_ref, names.remote_ref)]
    files = ["config", "packed-refs", "reftable/tables.list", names.remote_ref("HEAD"), *refs]
    whatever_is_checked_out = [] if source else [repository.git_dir / "HEAD", repository.common_dir / "refs/heads"]
    return [*(repository.common_dir / file for file in files), *whatever_is_checked_out]
