"""What a check judges: the staged files, a branch since its base, the whole working tree, or a plan."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from kb.base.errors import KbError, Unreadable
from kb.base.git import Git
from kb.base.limits import read_up_to
from kb.base.progress import Progress, silently
from kb.base.repository import Repository

if TYPE_CHECKING:
    from kb.check.sides import Sides

_MOST_BYTES = 16 * 1024 * 1024
_TOO_LARGE = f"the file is larger than {_MOST_BYTES // 1024 // 1024} MiB"
_PLAIN_FILE = "100"
# The user's settings for `git diff` must not change what is compared.
_RAW_DIFF = ("diff", "--raw", "-z", "--find-renames", "--no-abbrev", "--no-relative", "--no-ext-diff")


class Version(NamedTuple):
    path: str
    # Empty for the file on disk.
    blob: str


class Change:
    """`after` holds each file that the change adds or alters, and `before` what it was in each parent that had it."""

    def __init__(self, repository: Repository, mode: Literal["staged", "diff", "all", "planned"]) -> None:
        if repository.top is None and mode != "diff":
            raise KbError("A bare repository has no files to check.", "Use `kb check --diff BASE`.")
        self.repository = repository
        self.mode = mode
        self.progress: Progress = silently
        self.parents: list[str] = []
        self.after: dict[str, Version] = {}
        self.before: dict[str, list[Version]] = {}
        self.removed: list[str] = []
        # In a hook, the environment names the index of the commit being made. This git alone gets to see it.
        self._git = Git(repository.top) if repository.top and mode == "staged" else repository.git
        self._contents: dict[str, bytes | str] = {}

    @classmethod
    def staged(cls, repository: Repository) -> "Change":
        change = cls(repository, "staged")
        merging = repository.git_dir / "MERGE_HEAD"
        change.parents = ["HEAD", *(merging.read_text().split() if merging.exists() else ())]
        # Unnamed, HEAD may also be a branch with no commit yet.
        change._compare([("--cached",), *(("--cached", parent) for parent in change.parents[1:])])
        return change

    @classmethod
    def since(cls, repository: Repository, base: str) -> "Change":
        change = cls(repository, "diff")
        deepen = ["This clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0`."] * repository.shallow
        if not (commit := repository.commit_of(base)):
            raise KbError(f"{base!r} is not a commit in this clone.", "Fetch it, or name another base.", *deepen)
        if not (fork := repository.git.ask("merge-base", commit, "HEAD")):
            raise KbError(f"{base} and HEAD have no commit in common.", *deepen)
        change.parents = [fork]
        change._compare([(fork, "HEAD")])
        return change

    @classmethod
    def everything(cls, repository: Repository) -> "Change":
        change = cls(repository, "all")
        change.after = {path: Version(path, "") for path in change.files}
        return change

    @classmethod
    def planned(cls, repository: Repository, contents: Mapping[str, bytes] | None) -> "Change":
        """HEAD with these files in it, or else with what is not committed yet. Nothing is written."""
        change, head = cls(repository, "planned"), repository.commit_of("HEAD")
        committed = repository.files_in(head) if head else {}
        change.parents = [head] if head else []
        renamed: dict[str, str] = {}
        if contents is None:
            on_disk = change._files_on_disk()
            differences = dict(change._differences((head,))) if head else {}
            renamed = {path: old.path for path, (_, old) in differences.items() if old}
            change.after = {path: Version(path, "") for path in on_disk if path in differences or path not in committed}
            change.removed = sorted(committed.keys() - on_disk.keys())
        for path, data in (contents or {}).items():
            change.after[path] = Version(path, f"planned {path}")
            change._contents[change.after[path].blob] = data if len(data) <= _MOST_BYTES else _TOO_LARGE
        for path in change.after:
            old = renamed.get(path, path)
            change.before[path] = [Version(old, committed[old])] if old in committed else []
        kept = {path: committed[path] for path in committed.keys() - set(change.removed)}
        change.files = kept | {path: version.blob for path, version in change.after.items()}
        return change

    @cached_property
    def files(self) -> dict[str, str]:
        """Every plain file once the change is made, with its blob."""
        if self.mode == "staged":
            rows = self._git.run("ls-files", "--stage", "-z").split("\0")
            return {row[50:]: row[7:47] for row in rows if row.startswith(_PLAIN_FILE)}
        return self.repository.files_in("HEAD") if self.mode == "diff" else self._files_on_disk()

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def sides(self) -> "Sides":
        from kb.check.sides import Sides

        return Sides(self)

    def also_touching(self, paths: Iterable[str]) -> "Change":
        """For files that are the same, but may now mean something else."""
        same = [path for path in paths if path not in self.after]
        wider = copy.copy(self)
        wider.after = self.after | {path: Version(path, self.files[path]) for path in same}
        wider.before = self.before | {path: [Version(path, self.files[path])] for path in same}
        return wider

    def prepare(self, paths: Iterable[str]) -> None:
        """Gets both sides of these files from git at once."""
        self._load({version.blob for path in paths for version in (self.after[path], *self.before.get(path, ()))})

    def read(self, version: Version) -> bytes:
        """Raises `Unreadable`."""
        if not version.blob:
            return self._from_disk(version.path)
        self._load({version.blob})
        if isinstance(content := self._contents[version.blob], str):
            raise Unreadable(content)
        return content

    def _files_on_disk(self) -> dict[str, str]:
        listed = self._git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
        on_disk = {path: self._git.folder / path for path in listed}
        return {path: "" for path, file in on_disk.items() if file.is_file() and file.resolve() == file}

    def _compare(self, comparisons: list[tuple[str, ...]]) -> None:
        """A merge brings about only what differs from every parent."""
        first, *others = (dict(self._differences(sides)) for sides in comparisons)
        for path, (new, old) in first.items():
            if new is None:
                self.removed.append(path)
            elif all(path in other for other in others):
                self.after[path] = new
                self.before[path] = list(filter(None, [old, *(other[path][1] for other in others)]))

    def _differences(self, sides: tuple[str, ...]) -> Iterator[tuple[str, tuple[Version | None, Version | None]]]:
        items = iter(self._git.run(*_RAW_DIFF, *sides, "--").split("\0")[:-1])
        for item in items:
            old_mode, new_mode, old_blob, new_blob, status = item[1:].split(" ")
            old_path = next(items)
            path = next(items) if status.startswith(("R", "C")) else old_path
            if status == "U":
                raise KbError(f"{path} has a conflict that is not resolved.", "Resolve it, and stage the file.")
            new = Version(path, new_blob) if new_mode.startswith(_PLAIN_FILE) else None
            yield path, (new, Version(old_path, old_blob) if old_mode.startswith(_PLAIN_FILE) else None)

    def _load(self, blobs: set[str]) -> None:
        if not (wanted := blobs - self._contents.keys() - {""}):
            return
        sizes = {}
        for row in self._git.run("cat-file", "--batch-check", stdin="\n".join(wanted)).split("\n"):
            blob, kind, *size = row.split(" ")
            if kind == "blob" and int(size[0]) <= _MOST_BYTES:
                sizes[blob] = int(size[0])
            else:
                self._contents[blob] = _TOO_LARGE if size else "its content is not in this clone"
        data, end = self._git.run_for_bytes("cat-file", "--batch", stdin="\n".join(sizes)), -1
        for blob, length in sizes.items():
            start = data.index(b"\n", end + 1) + 1
            self._contents[blob] = data[start : (end := start + length)]

    def _from_disk(self, path: str) -> bytes:
        try:
            data = read_up_to(self._git.folder / path, _MOST_BYTES)
        except OSError as error:
            raise Unreadable(error.strerror or "the file cannot be opened") from error
        if len(data) > _MOST_BYTES:
            raise Unreadable(_TOO_LARGE)
        return data
