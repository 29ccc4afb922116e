"""Scans a repository once, and gives each test a copy of its own."""

import shutil

import pytest

from tests.support.repos import Repo, isolate


def settled_template(tmp_path_factory, files):
    """Scanned and approved. It is for a fixture that outlives a test, and so makes its own scratch home."""
    folder = tmp_path_factory.mktemp("template")
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(folder / "home", monkeypatch)
        repo = Repo.create(folder / "repo")
        repo.commit(files)
        repo.settle()
    return repo


def copy_of(template, path):
    shutil.copytree(template.path, path)
    # `git worktree repair` would follow these back to the template, and change that.
    for link in (path / ".knowledge/.git", *path.glob(".git/worktrees/*/gitdir")):
        link.write_text(link.read_text().replace(str(template.path), str(path)))
    return Repo(path)
