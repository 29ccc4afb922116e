import pytest

from tests.support.repos import Repo


@pytest.fixture(autouse=True)
def no_real_client_settings(home, monkeypatch):
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("USERPROFILE", str(home))


@pytest.fixture
def project(tmp_path):
    return Repo.create(tmp_path / "my project")
