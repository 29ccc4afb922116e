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
def uncompiled(approved, steps):
    """A decision forbids importing pymongo, and no hook is installed."""
    return steps.take(Hooked(approved.path), _forbid_pymongo)


def _forbid_pymongo(repo):
    repo.forbid("import", "pymongo")


@pytest.fixture
def ruled(uncompiled):
    """Compiling the rules in this process spares the first commit loading the libraries for it."""
    uncompiled.kb("check")
    return uncompiled


@pytest.fixture
def hooked(uncompiled):
    """Its first commit compiles the rules inside the hook."""
    assert uncompiled.hook("install")["active"]
    return uncompiled
