"""Keeps the branch checked out at .knowledge/, in step with its ref."""

import os
import shutil
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.base.git import Git, GitFailed
from kb.base.repository import Repository
from kb.store.names import WORKTREE

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Worktree:
    def __init__(self, folder: Path, admin: Path) -> None:
        self.folder = folder
        self.admin = admin
        self.git = Git(folder, admin)

    @property
    def ref(self) -> str | None:
        return self.git.ask("symbolic-ref", "--quiet", "HEAD")

    def uncommitted(self) -> list[str]:
        status = self.git.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return [row[3:] for row in status.split("\0") if row]

    def require_idle(self) -> None:
        if any((self.admin / name).exists() for name in _UNFINISHED):
            raise KbError(f"A merge or rebase is under way in {self.folder}.", "Finish or abort it, and try again.")

    def switch(self, old: str, new: str) -> None:
        """Takes the files from one commit to another. Uncommitted edits stay, and one in the way stops it."""
        self.git.ask("update-index", "-q", "--unmerged", "--refresh")
        try:
            self.git.run("read-tree", "-m", "-u", old, new)
        except GitFailed as failure:
            raise KbError(
                f"kb cannot update {self.folder}, so nothing was changed. {failure.reason.removeprefix('error: ')}",
                f"Commit or discard your edits there (`git -C {WORKTREE} status`), and try again.",
            ) from failure


def find(repository: Repository) -> Worktree | None:
    """The repository's own .knowledge/, if it has one. Changes nothing."""
    for admin in _admin_folders(repository):
        for folder in (_recorded_folder(admin), *_homes(repository)):
            if _link_target(folder) == admin:
                return Worktree(folder, admin)
    return None


def repair(repository: Repository) -> None:
    """Mends the links after the repository was moved or copied, and forgets a .knowledge/ that was deleted.

    `git worktree repair` would follow a copy's link and rewire the original, and `prune` would take the user's too.
    """
    for admin in _admin_folders(repository):
        if _link_target(_recorded_folder(admin)) == admin:
            continue
        targets = ((folder, _link_target(folder)) for folder in _homes(repository))
        if moved := next((folder for folder, target in targets if target and target.name == admin.name), None):
            replace_file(admin / "gitdir", os.fsencode(f"{(moved / '.git').as_posix()}\n"))
            _link(moved, admin)
        elif not (admin / "locked").exists():
            shutil.rmtree(admin)


def ensure(repository: Repository, branch: str) -> str | None:
    """Checks the branch out, unless this is CI or a bare repository. Returns a warning if something is in the way."""
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    if in_ci or find(repository) or not (homes := _homes(repository)):
        return None
    folder = homes[0]
    if folder.is_symlink() or folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        return f"{folder} is not kb's, so `{branch}` is not checked out there. Move it away if you want that."
    repository.hide(f"{WORKTREE}/")
    repository.git.run("-c", "core.sparseCheckout=false", "worktree", "add", "--quiet", str(folder), branch)
    if admin := _link_target(folder):
        _link(folder, admin)
    return None


def require_free(repository: Repository, ref: str) -> None:
    """kb would have to change the files of whoever has the branch checked out, and it changes only its own."""
    for listed in _listing(repository):
        if listed.get("branch") == ref and Path(listed["worktree"]).name != WORKTREE:
            raise KbError(
                f"The branch `{ref.removeprefix('refs/heads/')}` is checked out in {listed['worktree']}.",
                f"Switch that folder to another branch. kb keeps its own checkout in {WORKTREE}/.",
            )


def _listing(repository: Repository) -> list[dict[str, str]]:
    blocks = repository.git.run("worktree", "list", "--porcelain").strip().split("\n\n")
    return [dict(line.partition(" ")[::2] for line in block.split("\n")) for block in blocks]


def _homes(repository: Repository) -> list[Path]:
    """Where .knowledge/ belongs: in the main checkout, or in this one if the repository itself is bare."""
    tops = [repository.top] if repository.top else []
    if repository.linked and "bare" not in (main := _listing(repository)[0]):
        tops.insert(0, Path(main["worktree"]))
    return [top if top.name == WORKTREE else top / WORKTREE for top in tops]


def _admin_folders(repository: Repository) -> list[Path]:
    links = sorted(repository.common_dir.resolve().glob("worktrees/*/gitdir"))
    return [link.parent for link in links if _recorded_folder(link.parent).name == WORKTREE]


def _recorded_folder(admin: Path) -> Path:
    return (admin / os.fsdecode((admin / "gitdir").read_bytes()).strip()).resolve().parent


def _link_target(folder: Path) -> Path | None:
    link = folder / ".git"
    if not link.is_file():
        return None
    return (folder / os.fsdecode(link.read_bytes()).removeprefix("gitdir:").strip()).resolve()


def _link(folder: Path, admin: Path) -> None:
    """A relative link keeps stock git inside the right repository after a move or a copy."""
    inside = admin.is_relative_to(folder.resolve().parent)
    target = Path(os.path.relpath(admin, folder.resolve())) if inside else admin
    replace_file(folder / ".git", os.fsencode(f"gitdir: {target.as_posix()}\n"))
