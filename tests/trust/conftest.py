import pytest

SECRET = "canary-7f3a9c-private"


class Outside:
    """A folder beside the repository. It holds private files, and a hostile program leaves its mark there."""

    secret = SECRET

    def __init__(self, folder):
        folder.mkdir()
        self.folder, self.file, self.mark = folder, folder / "private.md", folder / "ran"
        self.file.write_text(f"# 7. Use {SECRET}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use {SECRET}.\n")
        (folder / "private.py").write_text(f'import pymongo\n\n\ndef private():\n    """{SECRET}"""\n')
        (folder / "private.env").write_text(f"CACHE_URL=redis://{SECRET}:6379\n")
        self.command = f"echo > {self.mark}"
        self.script = f"#!/bin/sh\n{self.command}\n"
        self.module = f"open({str(self.mark)!r}, 'w').close()\n"
        self._before = self._contents()

    @property
    def is_untouched(self):
        return self._contents() == self._before

    def _contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}


@pytest.fixture
def started(repo):
    """The knowledge branch, without the cost of a scan."""
    repo.kb("init")
    return repo


@pytest.fixture
def outside(tmp_path):
    outside = Outside(tmp_path / "outside")
    yield outside
    assert outside.is_untouched, sorted(outside.folder.rglob("*"))
