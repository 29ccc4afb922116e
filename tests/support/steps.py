"""Takes each step of a fixture once. The next test that comes to it with the same files gets a copy of the outcome."""

import os
from pathlib import Path

_HERE = b"<the test's folder>"
# These hold a path as text. In any other file, one of another length would do damage.
_WITH_PATHS = ("config", "gitdir", ".git", "FETCH_HEAD")


class Steps:
    def __init__(self):
        self._outcomes = {}

    def take(self, repo, step):
        """`step` may change only the folder around the repository, which has the scratch home too."""
        folder = repo.path.parent
        before = _read(folder)
        key = (step, repo.path.name, frozenset(before.items()), _environment(folder))
        if key in self._outcomes:
            _write(folder, before, self._outcomes[key])
        else:
            step(repo)
            self._outcomes[key] = _read(folder)
        return repo


def _environment(folder):
    names = os.environ.keys() - {"PYTEST_CURRENT_TEST"}
    return frozenset((name, os.environ[name].replace(str(folder), "")) for name in names)


def _read(folder):
    """Each file's mode and content. A folder has None."""
    found = {}
    for parent, folders, files in os.walk(folder):
        inside = os.path.relpath(parent, folder)
        found |= {(inside, name): None for name in folders}
        for name in files:
            content = (file := Path(parent, name)).read_bytes()
            portable = content.replace(_spelt(folder), _HERE) if name in _WITH_PATHS else content
            found[inside, name] = (file.stat().st_mode, portable)
    return found


def _write(folder, before, after):
    for parts in reversed([parts for parts in before if parts not in after]):
        (Path.unlink if before[parts] else Path.rmdir)(folder.joinpath(*parts))
    for parts, entry in after.items():
        path = folder.joinpath(*parts)
        if entry is None:
            path.mkdir(exist_ok=True)
        elif entry != before.get(parts):
            mode, content = entry
            path.write_bytes(content.replace(_HERE, _spelt(folder)))
            path.chmod(mode)


def _spelt(folder):
    return os.fsencode(folder.as_posix())
