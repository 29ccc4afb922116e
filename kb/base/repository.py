"""Finds the user's repository, and reads its settings and refs."""

import copy
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from kb.base.errors import KbError
from kb.base.git import Git, GitFailed
from kb.base.links import tracked_in

_QUESTIONS = ("--git-dir", "--git-common-dir", "--show-object-format", "--is-shallow-repository")


class NoRepository(KbError):
    """The folder is outside any repository."""


class Repository:
    """Every path here is asked of git, so linked worktrees and bare repositories need no special care."""

    def __init__(self, folder: Path | str = ".", *, elsewhere: bool = False) -> None:
        """`elsewhere` is for any repository but the one that kb was started in, which GIT_DIR may be naming."""
        folder = Path(folder).absolute()
        git_dir, common_dir, object_format, shallow, in_worktree, *way_up = _describe(Git(folder, detached=elsewhere))
        if object_format != "sha1":
            raise KbError(f"This repository uses {object_format} object ids, and kb can only read SHA-1 repositories.")
        _require_own_settings(Path(git_dir))
        self.git_dir = Path(git_dir)
        self.common_dir = Path(common_dir)
        self.linked = git_dir != common_dir
        self.cache_dir = self.common_dir / "kb"
        self.shallow = shallow == "true"
        self.top = folder.resolve().joinpath(*way_up).resolve() if in_worktree == "true" else None
        self.git = Git(self.top or Path(git_dir), Path(git_dir))
        # A door that writes sets this, to pass on what getting the branch ready ran into or overruled.
        self.warn: Callable[[Iterable[str]], None] = lambda warnings: None

    def afresh(self) -> "Repository | None":
        """For a server's next question: all is read again but where it lies. None if it is there no more."""
        if not self.git_dir.is_dir() or (self.top and not (self.top / ".git").exists()):
            return None
        fresh = copy.copy(self)
        fresh.forget_settings()
        fresh.shallow = (self.common_dir / "shallow").exists()
        return fresh

    def forget_settings(self) -> None:
        for name in ("config", "remotes"):
            vars(self).pop(name, None)

    @cached_property
    def config(self) -> dict[str, str]:
        settings = (item.partition("\n") for item in self.git.run("config", "--list", "-z").split("\0"))
        return {key: value for key, _, value in settings}

    @cached_property
    def remotes(self) -> list[str]:
        return [found[1] for key in self.config if (found := re.fullmatch(r"remote\.(.+)\.url", key))]

    def worktrees(self) -> list[dict[str, str]]:
        """What git says of each, the main one first."""
        blocks = self.git.run("worktree", "list", "--porcelain").strip("\n").split("\n\n")
        return [dict(line.partition(" ")[::2] for line in block.split("\n")) for block in blocks]

    def worktree_folders(self) -> list[str]:
        return [listed["worktree"] for listed in self.worktrees() if "worktree" in listed]

    def refs(self) -> dict[str, str]:
        """Each branch and remote branch with its commit, or with its target if it is symbolic."""
        listing = self.git.run(
            "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes"
        )
        rows = (line.split(" ") for line in listing.split("\n") if line)
        return {name: target or commit for name, commit, target in rows}

    def files_in(self, commit: str) -> dict[str, str]:
        """The commit's plain files, each with its blob. Links and submodules are left out, so none is ever followed."""
        listing = self.git.run("ls-tree", "-r", "-z", "--full-tree", commit)
        return {row[53:]: row[12:52] for row in listing.split("\0") if row.startswith("100")}

    def hide(self, pattern: str) -> None:
        """Keeps something at the top of a worktree out of `git status`, without touching a tracked file."""
        exclude, line = self.common_dir / "info" / "exclude", f"/{pattern}".encode()
        present = exclude.read_bytes() if exclude.exists() else b""
        if line not in present.splitlines():
            exclude.parent.mkdir(exist_ok=True)
            with exclude.open("ab") as file:
                file.write(b"\n" * bool(present and not present.endswith(b"\n")) + line + b"\n")

    def commit_of(self, revision: str) -> str | None:
        return self.git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self.git.ask("merge-base", "--is-ancestor", older, newer) is not None

    def ahead(self, preferred: str | None, other: str | None) -> str | None:
        """Whichever commit contains the other. Where neither does, the preferred one."""
        if preferred and other and self.is_ancestor(preferred, other):
            return other
        return preferred or other


def _require_own_settings(git_dir: Path) -> None:
    """git takes any folder with HEAD, objects and refs for a repository, and runs what its config names."""
    if top := tracked_in(git_dir):
        raise KbError(
            f"{git_dir} looks like a repository, but is a committed folder of {top}. Its settings are not trusted.",
            f"Run kb in {top}.",
        )


def _describe(git: Git) -> list[str]:
    folder = git.folder
    if not folder.is_dir():
        raise KbError(f"{folder} is not a folder.")
    try:
        answer = git.run("rev-parse", "--path-format=absolute", *_QUESTIONS, "--is-inside-work-tree", "--show-cdup")
    except GitFailed as failure:
        if "not a git repository" not in failure.reason:
            raise
        raise NoRepository(
            f"{folder} is not in a git repository.", "Run kb inside one, name one with `kb -C DIR`, or run `git init`."
        ) from failure
    if answer.startswith("--path-format"):
        raise KbError("This version of git is too old for kb.", "Install git 2.31 or later.")
    lines = answer.split("\n")
    if lines[3:4] not in (["true"], ["false"]):
        raise KbError(f"git gave an answer that kb cannot read: {answer[:80]!r}", "Check which `git` is first on PATH.")
    return lines
