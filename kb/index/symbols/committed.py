"""Lays a commit's code out in a scratch folder, so that its symbols can be read whatever the working tree holds."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.base.errors import Unreadable
from kb.base.git import Git
from kb.base.limits import MAX_CODE_BYTES
from kb.base.repository import Repository
from kb.index.symbols import clear_away_gone
from kb.index.symbols.worktree import is_manifest
from kb.sources.code.grammars import language_of
from kb.sources.ownership import is_foreign
from kb.store.store import Store


@contextmanager
def code_of(store: Store, commit: str) -> Iterator[Repository]:
    """A repository of its own, since a worktree would show in the user's, and a checkout would run their filters."""
    files = store.objects.files(commit)
    code = [path for path in files if (language_of(path) or is_manifest(path)) and not is_foreign(path)]
    try:
        with tempfile.TemporaryDirectory(prefix="kb-code-") as folder:
            Git(Path(folder), detached=True).run("init", "--quiet", "--template=", "--object-format=sha1")
            scratch = Repository(folder, elsewhere=True)
            entries = "".join(f"100644 {files[path]}\t{path}\0" for path in code)
            scratch.git.run("update-index", "-z", "--index-info", stdin=entries)
            # git has left out each path that would lead out of the folder, or into .git.
            for path in filter(None, scratch.git.run("ls-files", "-z").split("\0")):
                # A file may be too large, or not downloaded. A flow then says that its handler was not found.
                with suppress(Unreadable):
                    _write(Path(folder, path), store.objects.read(files[path], MAX_CODE_BYTES))
            # Its index then starts as a copy of a worktree's, and only what differs is parsed.
            scratch.cache_dir = store.repository.cache_dir
            yield scratch
    finally:
        clear_away_gone(store.repository)


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
