import os
import sysconfig

import pytest

from tests.hook.hooks import Hooked


@pytest.fixture(autouse=True)
def this_kb_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for name in list(os.environ):
        if name.startswith(("PRE_COMMIT", "LEFTHOOK", "HUSKY")) or name == "SKIP":
            monkeypatch.delenv(name)


@pytest.fixture
def ruled(approved):
    """A decision forbids importing pymongo, and no hook is installed."""
    repo = Hooked(approved.path)
    repo.forbid("import", "pymongo")
    return repo


@pytest.fixture
def hooked(ruled):
    assert ruled.hook("install")["active"]
    return ruled
