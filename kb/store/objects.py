"""Reads and writes git's blobs and trees."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pygit2
from pygit2.enums import FileMode

from kb.base.errors import Unreadable
from kb.base.repository import Repository

# Paths with their blob ids. In a set of changes, None deletes the file.
Files = dict[str, str]
Changes = dict[str, str | None]

_FETCH_SECONDS = 600
_ENTRIES_WALKED = 300
_PLAIN = (FileMode.BLOB, FileMode.BLOB_EXECUTABLE)


class NotDownloaded(Unreadable):
    """A partial clone has left this content on the remote."""


class Objects:
    """With `dry`, new blobs live in memory only, so that a trial leaves no trace."""

    def __init__(self, repository: Repository, *, dry: bool = False) -> None:
        self._repository = repository
        # Opened on the object store alone, pygit2 also works with reftable refs and sparse indexes.
        self._odb = pygit2.Odb(str(repository.common_dir / "objects"))
        self._git = pygit2.Repository()
        self._git.set_odb(self._odb)
        self._unwritten: dict[str, bytes] | None = {} if dry else None

    def read(self, blob: str, limit: int) -> bytes:
        if self._unwritten and blob in self._unwritten:
            return self._unwritten[blob]
        if not self._odb.exists(blob):
            raise NotDownloaded("its content is not in this clone; `kb scan` downloads it in a partial clone")
        if self._odb.read_header(blob)[1] > limit:
            raise Unreadable(f"the file is larger than {limit // 1024:,} KiB")
        return self._odb.read(blob)[1]

    def write(self, data: bytes) -> str:
        if self._unwritten is None:
            return str(self._git.create_blob(data))
        self._unwritten[blob := str(pygit2.hash(data))] = data
        return blob

    def has(self, object_id: str) -> bool:
        return self._odb.exists(object_id)

    def download(self, blobs: Iterable[str]) -> None:
        """Gets, in one request, whichever of these a partial clone left out."""
        if (promisor := self._promisor) and (missing := [blob for blob in blobs if not self.has(blob)]):
            self._repository.git.over_network(
                *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head"),
                *("--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", promisor),
                stdin="\n".join(missing),
                seconds=_FETCH_SECONDS,
            )

    def download_history(self, tips: Iterable[str]) -> None:
        """The same for every version in these commits' past, any of which a merge may need."""
        if not self._promisor or not (commits := list(tips)):
            return
        # Missing trees come first, and only then show which blobs are missing.
        for _ in range(2):
            listing = self._repository.git.run("rev-list", "--objects", "--missing=print", *commits, "--")
            self.download(row[1:] for row in listing.split("\n") if row.startswith("?"))

    @property
    def _promisor(self) -> str | None:
        config = self._repository.config
        return next((name for name in self._repository.remotes if config.get(f"remote.{name}.promisor")), None)

    def files(self, commit: str) -> Files:
        """Starting git would take longer than walking a small tree. Only git can fetch one that a clone left out."""
        return self._repository.files_in(commit) if (files := self._walked(commit)) is None else files

    def _walked(self, commit: str) -> Files | None:
        files = Files()
        try:
            waiting = [(b"", iter(self.commit(commit).tree))]
            for _ in range(_ENTRIES_WALKED):
                if not waiting:
                    return files
                folder, entries = waiting[-1]
                if (entry := next(entries, None)) is None:
                    waiting.pop()
                elif isinstance(entry, pygit2.Tree):
                    waiting.append((b"%s%s/" % (folder, entry.raw_name), iter(entry)))
                elif entry.filemode in _PLAIN:
                    files[(folder + (entry.raw_name or b"")).decode("utf-8", "surrogateescape")] = str(entry.id)
        except (KeyError, pygit2.GitError):
            return None
        return None

    def opaque_paths(self, commit: str) -> list[str]:
        """The links and submodules."""
        listing = self._repository.git.run("ls-tree", "-r", "-z", "--full-tree", commit)
        return [row.partition("\t")[2] for row in listing.split("\0") if row and not row.startswith("100")]

    def blob_at(self, commit: str, path: str) -> str | None:
        try:
            found = self.commit(commit).tree[path]
        except KeyError:
            return None
        return str(found.id) if found.filemode in _PLAIN else None

    def commit(self, commit: str) -> pygit2.Commit:
        return self._git[commit].peel(pygit2.Commit)

    def write_tree(self, base: str | None, changes: Changes) -> str:
        """The tree of the commit `base` with the changes made. Only the folders that they touch are written."""
        return str(self._changed_tree(self.commit(base).tree if base else None, changes).write())

    def _changed_tree(self, tree: pygit2.Tree | None, changes: Mapping[str, str | None]) -> pygit2.TreeBuilder:
        builder = self._git.TreeBuilder(tree) if tree is not None else self._git.TreeBuilder()
        folders: dict[str, Changes] = defaultdict(dict)
        for path, blob in changes.items():
            name, slash, rest = path.partition("/")
            if slash:
                folders[name][rest] = blob
            elif blob:
                builder.insert(name, blob, FileMode.BLOB)
            elif tree is not None and name in tree:
                builder.remove(name)
        for name, inner in folders.items():
            old = tree[name] if tree is not None and name in tree else None
            folder = self._changed_tree(old if isinstance(old, pygit2.Tree) else None, inner)
            if len(folder):
                builder.insert(name, folder.write(), FileMode.TREE)
            elif isinstance(old, pygit2.Tree):
                builder.remove(name)
        return builder


def changes_between(before: Files, after: Files) -> Changes:
    changed: Changes = {path: blob for path, blob in after.items() if before.get(path) != blob}
    return changed | dict.fromkeys(path for path in before if path not in after)


def together(parts: Iterable[Changes]) -> Changes:
    """A path that one record leaves and another takes is written, in whichever order they come."""
    joined = Changes()
    for part in parts:
        joined |= {path: blob or joined.get(path) for path, blob in part.items()}
    return joined
