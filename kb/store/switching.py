"""Takes the files of .knowledge/ from one commit to another, in a way that can be undone after a kill."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import pygit2

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.base.git import Git, GitFailed
from kb.store.names import WORKTREE

NOTE = "kb-switch"
_ABSENT = "0" * 40
# A write that is cut short ends at a block's edge, and a person's edit hardly ever does.
_BLOCK_BYTES = 512


class InUse(KbError):
    """A person has work in hand on the branch, so it was not moved."""


class _Note(NamedTuple):
    old: str
    new: str
    # What a person had changed and not committed. git leaves those files alone, and so does `undo`.
    in_hand: list[bytes]


class Switching:
    def __init__(self, folder: Path, admin: Path, on_files: Callable[..., str]) -> None:
        """`on_files` runs the git commands that read or write the files."""
        self._on_files = on_files
        self._folder, self._note, self._git = folder, admin / NOTE, Git(folder, admin)

    @property
    def unfinished(self) -> bool:
        return self._note.exists()

    @contextmanager
    def to(self, old: str, new: str, uncommitted: list[str]) -> Iterator[None]:
        """The caller moves the ref inside this. Uncommitted edits stay, and one in the way stops it."""
        in_hand = [_encoded(path) for path in uncommitted if (self._folder / path).exists()]
        replace_file(self._note, msgspec.msgpack.encode(_Note(old, new, in_hand)))
        try:
            self._read_tree(old, new)
            yield
        except KbError:
            # If this fails too, the note stays for the next writer.
            with suppress(KbError, OSError):
                self.undo()
            raise
        self._note.unlink()

    def undo(self) -> None:
        """Takes back what an unfinished switch wrote. A file that a person has edited since stays as it is."""
        if not self.unfinished:
            return
        try:
            note = msgspec.msgpack.decode(self._note.read_bytes(), type=_Note)
        except msgspec.DecodeError:
            # Nothing tells kb's files from a person's now. All stay, and `git status` shows them.
            note = None
        if note and self._is_kept(note.new) and not self._was_completed(note):
            self._take_back(note)
        self._note.unlink()

    def _read_tree(self, old: str, new: str) -> None:
        try:
            # If this fails for a reason that matters, so does the next, which says why.
            with suppress(GitFailed):
                self._on_files("update-index", "-q", "--unmerged", "--refresh")
            self._on_files("read-tree", "-m", "-u", old, new)
        except GitFailed as failure:
            message = f"kb cannot update {self._folder}, which stays as it is. {failure.reason.removeprefix('error: ')}"
            if "merge" in failure.reason:
                edits = f"Commit or discard your edits there (`git -C {WORKTREE} status`), and try again."
                raise InUse(message, edits) from failure
            raise KbError(message, "`kb doctor` looks for the cause.") from failure

    def _is_kept(self, commit: str) -> bool:
        return self._git.ask("rev-parse", "--verify", "--quiet", f"{commit}^{{commit}}") is not None

    def _was_completed(self, note: _Note) -> bool:
        """The ref moves last, so if it has, all was done. A person may have committed on top since."""
        head = self._git.run("rev-parse", "HEAD")
        return head == note.new or (self._contains(head, note.new) and not self._contains(note.old, note.new))

    def _contains(self, newer: str, older: str) -> bool:
        return self._git.ask("merge-base", "--is-ancestor", older, newer) is not None

    def _take_back(self, note: _Note) -> None:
        old, new, head = map(self._entries_of, (note.old, note.new, "HEAD"))
        rows = self._rows("ls-files", "--stage", "-z")
        staged = {path: (mode, blob) for path, (mode, blob, _) in rows.items()}
        changed = (path for path in old | new if old.get(path) != new.get(path) and _encoded(path) not in note.in_hand)
        paths = [path for path in changed if staged.get(path) in (old.get(path), new.get(path), head.get(path))]
        written = [
            path
            for path in paths
            if self._holds(path, new.get(path))
            # git writes the index last, so once that is new, no file is half done.
            or (staged.get(path) != new.get(path) and self._is_half_done(path, [new.get(path), head.get(path)]))
        ]
        entries = "".join(f"{' '.join(head.get(path, ('0', _ABSENT)))}\t{path}\0" for path in paths)
        if any(staged.get(path) != head.get(path) for path in paths):
            self._on_files("update-index", "-z", "--index-info", stdin=entries)
        for path in written:
            if path not in head:
                (self._folder / path).unlink(missing_ok=True)
        if restored := "".join(f"{path}\0" for path in written if path in head):
            self._on_files("checkout-index", "--force", "-z", "--stdin", stdin=restored)

    def _holds(self, path: str, entry: tuple[str, str] | None) -> bool:
        file = self._folder / path
        if entry is None:
            return not file.exists()
        if file.is_symlink() or not file.is_file() or self._is_beyond_a_link(file):
            return False
        content = file.read_bytes()
        # git may have given it the line ends of this system.
        return entry[1] in (_blob_id(content), _blob_id(content.replace(b"\r\n", b"\n")))

    def _is_half_done(self, path: str, versions: list[tuple[str, str] | None]) -> bool:
        file = self._folder / path
        if file.is_symlink() or file.is_dir() or self._is_beyond_a_link(file):
            return False
        if not file.exists():
            return True
        start = file.read_bytes()
        wholes = (self._git.run_for_bytes("cat-file", "blob", blob) for _, blob in filter(None, versions))
        return not len(start) % _BLOCK_BYTES and any(whole.startswith(start) for whole in wholes)

    def _is_beyond_a_link(self, file: Path) -> bool:
        return not file.parent.resolve().is_relative_to(self._folder.resolve())

    def _entries_of(self, commit: str) -> dict[str, tuple[str, str]]:
        return {path: (mode, blob) for path, (mode, _, blob) in self._rows("ls-tree", "-r", "-z", commit).items()}

    def _rows(self, *command: str) -> dict[str, list[str]]:
        rows = (row.partition("\t") for row in self._git.run(*command).split("\0") if row)
        return {path: fields.split() for fields, _, path in rows}


def _encoded(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def _blob_id(content: bytes) -> str:
    return str(pygit2.hash(content))
