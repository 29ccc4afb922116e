"""Keeps the branch checked out at .knowledge/, in step with its ref."""

import itertools
import os
from functools import cached_property
from pathlib import Path

from kb.base.files import remove, replace_file
from kb.base.git import Git
from kb.base.repository import Repository
from kb.store.filters import filters_off
from kb.store.names import WORKTREE
from kb.store.switching import NOTE, InUse, Switching

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
# As deep as worktrees/NAME, so that the way from it to the common directory is the same.
_ADMIN_DRAFT = "kb-draft/worktree"
_FOLDER_DRAFT = f"{WORKTREE}.kb-draft"


class Worktree:
    def __init__(self, folder: Path, admin: Path) -> None:
        self.folder = folder
        self.admin = admin
        self.git = Git(folder, admin)
        self.switching = Switching(folder, admin, self._on_files)

    @property
    def ref(self) -> str | None:
        return self.git.ask("symbolic-ref", "--quiet", "HEAD")

    def uncommitted(self) -> list[str]:
        status = self._on_files("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return [row[3:] for row in status.split("\0") if row]

    def require_idle(self) -> None:
        if any((self.admin / name).exists() for name in _UNFINISHED):
            raise InUse(f"A merge or rebase is under way in {self.folder}.", "Finish or abort it, and try again.")

    def _on_files(self, *args: str, stdin: str = "") -> str:
        return self.git.run(*self._filters_off, *args, stdin=stdin)

    @cached_property
    def _filters_off(self) -> tuple[str, ...]:
        return tuple(filters_off(self.git))


def find(repository: Repository) -> Worktree | None:
    """The repository's own .knowledge/, if it has one. Changes nothing."""
    for admin in _admin_folders(repository):
        for folder in (_recorded_folder(admin), *_homes(repository)):
            if _link_target(folder) == admin:
                return Worktree(folder, admin)
    return None


def find_unfinished(repository: Repository) -> Worktree | None:
    """It, if a switch of its files was interrupted."""
    return find(repository) if any(repository.common_dir.glob(f"worktrees/*/{NOTE}")) else None


def drafts(repository: Repository) -> list[Path]:
    """What an interrupted `ensure` has left."""
    folders = [home.with_name(_FOLDER_DRAFT) for home in _homes(repository)]
    return [path for path in (*folders, (repository.common_dir / _ADMIN_DRAFT).parent) if os.path.lexists(path)]


def is_linked_soundly(repository: Repository) -> bool:
    return all(_link_target(_recorded_folder(admin)) == admin for admin in _admin_folders(repository))


def repair(repository: Repository) -> None:
    """Mends the links after the repository was moved or copied, and forgets a .knowledge/ that was deleted.

    `git worktree repair` would follow a copy's link and rewire the original, and `prune` would take the user's too.
    """
    for draft in drafts(repository):
        remove(draft)
    for admin in _admin_folders(repository):
        if _link_target(_recorded_folder(admin)) == admin:
            continue
        targets = ((folder, _link_target(folder)) for folder in _homes(repository))
        if moved := next((folder for folder, target in targets if target and target.name == admin.name), None):
            _link(moved, admin)
            _record_folder(admin, moved)
        elif not (admin / "locked").exists():
            # Half of one would make git refuse to work.
            remove(admin.rename((repository.common_dir / _ADMIN_DRAFT).parent))


def ensure(repository: Repository, branch: str) -> str | None:
    """Checks the branch out, unless this is CI or a bare repository. Returns a warning if something is in the way."""
    if not (folder := wanted_at(repository)) or find(repository):
        return None
    if is_taken(folder):
        return f"{folder} is not kb's, so `{branch}` is not checked out there. Move it away if you want that."
    repository.hide(f"{WORKTREE}/")
    try:
        _add(repository, folder, f"refs/heads/{branch}")
    finally:
        repair(repository)
    return None


def wanted_at(repository: Repository) -> Path | None:
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    return None if in_ci else next(iter(_homes(repository)), None)


def is_taken(folder: Path) -> bool:
    return folder.is_symlink() or folder.is_file() or (folder.is_dir() and any(folder.iterdir()))


def _add(repository: Repository, folder: Path, ref: str) -> None:
    """Both halves are built aside and renamed. `git worktree add`, if killed, leaves a repository that fails fsck."""
    common_dir = repository.common_dir.resolve()
    places = (common_dir / "worktrees" / f"-knowledge{number or ''}" for number in itertools.count())
    admin = next(place for place in places if not os.path.lexists(place))
    admin_draft, files = common_dir / _ADMIN_DRAFT, folder.with_name(_FOLDER_DRAFT) / WORKTREE
    replace_file(files.with_name(".gitignore"), b"*\n")
    files.mkdir()
    replace_file(admin_draft / "commondir", b"../..\n")
    git = Git(files, admin_draft)
    if repository.config.get("extensions.refstorage") == "reftable":
        replace_file(admin_draft / "HEAD", b"ref: refs/heads/.invalid\n")
        replace_file(admin_draft / "reftable" / "tables.list", b"")
        git.run("symbolic-ref", "HEAD", ref)
    else:
        replace_file(admin_draft / "HEAD", os.fsencode(f"ref: {ref}\n"))
    git.run(*filters_off(git), "-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", "HEAD")
    _record_folder(admin_draft, folder.resolve())
    replace_file(files / ".git", _link_text(folder, admin))
    admin.parent.mkdir(exist_ok=True)
    admin_draft.rename(admin)
    if folder.is_dir():
        folder.rmdir()
    files.rename(folder)


def require_free(repository: Repository, ref: str) -> None:
    """kb would have to change the files of whoever has the branch checked out, and it changes only its own."""
    for listed in repository.worktrees():
        if listed.get("branch") == ref and Path(listed["worktree"]).name != WORKTREE:
            raise InUse(
                f"The branch `{ref.removeprefix('refs/heads/')}` is checked out in {listed['worktree']}.",
                f"Switch that folder to another branch. kb keeps its own checkout in {WORKTREE}/.",
            )


def require_no_rebase(repository: Repository, ref: str) -> None:
    """A branch is checked out nowhere while it is rebased, and `git rebase --abort` would drop what it gained."""
    for admin in (repository.common_dir, *repository.common_dir.glob("worktrees/*")):
        if any(os.fsdecode(note.read_bytes()).strip() == ref for note in admin.glob("rebase-*/head-name")):
            branch = ref.removeprefix("refs/heads/")
            raise InUse(f"A rebase of `{branch}` is under way.", "Finish or abort it, and try again.")


def _homes(repository: Repository) -> list[Path]:
    """Where .knowledge/ belongs: in the main checkout, or in this one if the repository itself is bare."""
    tops = [repository.top] if repository.top else []
    if repository.linked and "bare" not in (main := repository.worktrees()[0]):
        tops.insert(0, Path(main["worktree"]))
    return [top if top.name == WORKTREE else top / WORKTREE for top in tops]


def _admin_folders(repository: Repository) -> list[Path]:
    links = sorted(repository.common_dir.resolve().glob("worktrees/*/gitdir"))
    return [link.parent for link in links if _recorded_folder(link.parent).name == WORKTREE]


def _recorded_folder(admin: Path) -> Path:
    # The folder itself may have been replaced by a link to another clone's.
    folder = (admin / os.fsdecode((admin / "gitdir").read_bytes()).strip()).parent
    return folder.parent.resolve() / folder.name


def _link_target(folder: Path) -> Path | None:
    link = folder / ".git"
    if folder.is_symlink() or not link.is_file():
        return None
    return (folder / os.fsdecode(link.read_bytes()).removeprefix("gitdir:").strip()).resolve()


def _record_folder(admin: Path, folder: Path) -> None:
    replace_file(admin / "gitdir", os.fsencode(f"{(folder / '.git').as_posix()}\n"))


def _link(folder: Path, admin: Path) -> None:
    replace_file(folder / ".git", _link_text(folder, admin))


def _link_text(folder: Path, admin: Path) -> bytes:
    """A relative link keeps stock git inside the right repository after a move or a copy."""
    inside = admin.is_relative_to(folder.resolve().parent)
    target = Path(os.path.relpath(admin, folder.resolve())) if inside else admin
    return os.fsencode(f"gitdir: {target.as_posix()}\n")
