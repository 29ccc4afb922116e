import pytest

from tests.support.repos import Repo


class Forge:
    """Bare repositories in a folder, which the user's git settings put behind an https address."""

    address = "https://git.example.org/"

    def __init__(self, folder, home):
        self.folder = folder
        with (home / ".gitconfig").open("a") as settings:
            settings.write(f'[url "{(folder / "forge").as_uri()}/"]\ninsteadOf = {self.address}\n')
            # A test that strays from the folder must fail, and not reach for the network.
            settings.write('[protocol]\nallow = never\n[protocol "file"]\nallow = user\n')

    def url(self, name):
        return f"{self.address}{name}.git"

    def bare(self, name):
        return self.folder / "forge" / f"{name}.git"

    def publish(self, name, files):
        """A repository that has scanned itself alone, and shared the result."""
        repo = Repo.create(self.folder / "clones" / name)
        repo.commit(files)
        repo.settle()
        repo.git("init", "--quiet", "--bare", "--initial-branch=main", str(self.bare(name)))
        repo.git("remote", "add", "origin", self.url(name))
        repo.git("push", "--quiet", "origin", "main", "knowledge")
        return repo

    def hub(self, *entries):
        hub = Repo.create(self.folder / "hub")
        hub.commit({"README.md": "Hub\n"})
        hub.kb("init")
        hub.kb("config", "linked", *entries)
        return hub


@pytest.fixture
def forge(tmp_path, home):
    return Forge(tmp_path, home)


@pytest.fixture
def outside(tmp_path):
    """A folder that is in no repository."""
    (tmp_path / "outside").mkdir()
    return Repo(tmp_path / "outside")
