"""A prepared repository with its remote and home folder, put back for each trial, and what must hold of it."""

import contextlib
import os
import re
import shutil
import sqlite3
import subprocess

import pygit2

from tests.recovery import killing, scenarios
from tests.support.repos import Repo

_TIMES = re.compile(rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z]*")
_OUTSIDE_GIT = ("repo", "site", "home/.config", "home/.local/share")
_INSIDE_GIT = ("config", "hooks", "hooks.before-kb", "info", "kb-dismissed")


class ForkedRepo(Repo):
    """A process that forks must have no threads, so it never runs kb itself."""

    def kb(self, *arguments, status=0):
        outcome = killing.run(self.path, arguments)
        assert outcome.status == status, (arguments, outcome.output)
        outcome = outcome.output
        return type("Result", (), {"out": outcome[outcome.find("{") :], "err": outcome})


class Bench:
    """Everything lies in `live`, since a repository's settings hold full paths."""

    def __init__(self, folder, live):
        self._saved, self.live = folder, live
        self.repo = ForkedRepo(live / "repo")
        self._ids = {}

    def prepare(self, name, scenario):
        """Saves the scenario's start under its name, and gives its command."""
        self._start(fresh=scenario.fresh)
        self.repo.ids = self._ids
        if scenario.prepare:
            scenario.prepare(self.repo)
        scenarios.leave_work_in_hand(self.repo)
        self._save(name)
        return scenario.command.format(remote=(self.live / "remote.git").as_uri(), **self._ids).split()

    def reset(self, name):
        self.clear()
        subprocess.run(["cp", "-pR", f"{self._saved / name}/.", self.live], check=True)

    def clear(self):
        for path in self.live.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _save(self, name):
        shutil.copytree(self.live, self._saved / name, symlinks=True)

    def _start(self, *, fresh):
        if not (self._saved / "code").exists():
            ForkedRepo.create(self.repo.path, "--template=")
            scenarios.start_code(self.repo)
            self._save("code")
            scenarios.start_knowledge(self.repo)
            self._ids = self.repo.ids
            self._save("knowledge")
        self.reset("code" if fresh else "knowledge")

    def fsck(self):
        done = subprocess.run(["git", "fsck", "--no-dangling"], cwd=self.repo.path, capture_output=True, text=True)
        return (done.stdout + done.stderr).strip() or done.returncode

    def users_work(self):
        """What no command may ever change."""
        git = pygit2.Repository(self.repo.path)
        work = {name: str(git.references[name].target) for name in ("HEAD", "refs/heads/main", "refs/heads/feature")}
        work["index"] = (self.repo.path / ".git/index").read_bytes()
        work |= {entry.path: self.repo.read(entry.path) for entry in git.index}
        if edited := next(self.repo.knowledge.path.glob("drafts"), None):
            work["staged draft"] = str(pygit2.Repository(edited.parent).index[scenarios.DRAFT].id)
            work["draft"] = self.repo.knowledge.read(scenarios.DRAFT)
            work["uncommitted"] = self.repo.knowledge.read(f"decisions/{self._ids['mongo']}.md")
            record = git.revparse_single(f"knowledge:decisions/{self._ids['postgres']}.md")
            work["committed"] = scenarios.COMMITTED_EDIT in record.data.decode()
        return work

    def reviewed(self):
        """Each file of the knowledge with its blob, and the commit that they are in."""
        git = pygit2.Repository(self.repo.path)
        tip = git.references.get("refs/heads/knowledge")
        return (_files(tip.peel(pygit2.Tree)), str(tip.target)) if tip else ({}, None)

    def descends_from(self, commit):
        now = self.reviewed()[1]
        return commit in (None, now) or pygit2.Repository(self.repo.path).descendant_of(now, commit)

    def state(self, readers=()):
        """All that a command leaves, but for the times that it notes."""
        state = {reader: self.repo.kb(*reader.split()).out for reader in readers}
        for place in ("repo", "remote.git"):
            git = pygit2.Repository(self.live / place)
            for ref in git.references.objects:
                if ref.name.startswith(("refs/heads/", "refs/remotes/")):
                    state[f"{place} {ref.name}"] = str(ref.peel(pygit2.Tree).id)
        if self.repo.knowledge.path.exists():
            state["status"] = self.repo.knowledge.git("--no-optional-locks", "status", "--porcelain", "--branch")
            # How many commits it took may differ.
            state["status"] = re.sub(r" \[.*\]", "", state["status"])
        places = [*(self.live / name for name in _OUTSIDE_GIT), *(self.repo.path / ".git" / n for n in _INSIDE_GIT)]
        for path in (path for place in places for path in _walk(place)):
            state[str(path.relative_to(self.live))] = _content(path)
        return state

    def git_locks(self):
        own = self.repo.path / ".git/kb"
        locks = (path for path in self.repo.path.glob(".git/**/*.lock") if not path.is_relative_to(own))
        return [str(path) for path in locks if not path.name.startswith(("kb.", "kb-"))]


def _files(tree, prefix=""):
    files = {}
    for entry in tree:
        is_folder = isinstance(entry, pygit2.Tree)
        files |= _files(entry, f"{prefix}{entry.name}/") if is_folder else {prefix + entry.name: str(entry.id)}
    return files


def _walk(place):
    if place.is_file():
        yield place
    for folder, folders, files in os.walk(place):
        folders[:] = [name for name in folders if name != ".git"]
        yield from (place / folder / name for name in files)


def _content(path):
    if path.is_symlink():
        return path.readlink()
    if path.suffix == ".db":
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
            return database.execute("PRAGMA integrity_check").fetchall(), database.execute(
                "SELECT id FROM nodes"
            ).fetchall()
    content = _TIMES.sub(b"", path.read_bytes())
    return os.access(path, os.X_OK), re.sub(rb"[0-9a-f]{7,40}", b"", content) if "site" in path.parts else content
