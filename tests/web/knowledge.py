"""Knowledge branches that are written directly, for views that need no code."""

import contextlib

import pytest

from tests.support.repos import Repo, isolate

HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script> [go](javascript:alert(3))"'


def knowledge(folder, *records):
    """Its knowledge branch is the one that is checked out, so `commit` changes its records."""
    repo = Repo.create(folder / "known")
    repo.git("symbolic-ref", "HEAD", "refs/heads/knowledge")
    repo.commit({"kb.yaml": "format: 1\n"} | {path: text for files in records for path, text in files.items()})
    return repo


@contextlib.contextmanager
def shared(tmp_path_factory):
    """A folder and a scratch HOME, for a fixture that outlives one test."""
    folder = tmp_path_factory.mktemp("shared")
    with pytest.MonkeyPatch.context() as patch:
        isolate(folder / "home", patch)
        yield folder / "repo"
