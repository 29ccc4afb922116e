"""Writes code into a repository, and reads back what kb makes of it."""

from textwrap import dedent

from kb.base.repository import Repository
from kb.index.symbols import open_symbols


def indexed(repo, files):
    repo.write({path: dedent(source) for path, source in files.items()})
    return open_symbols(Repository(repo.path))


def calls(repo, files, *, guesses=False):
    """Each as `path:name -> path:name`."""
    with indexed(repo, files) as index:
        assert not index.problems()
        return {f"{':'.join(edge.source)} -> {':'.join(edge.target)}" for edge in index.calls(guesses=guesses)}


def everything(repository, **options):
    with open_symbols(repository, **options) as index:
        symbols = [index.symbols_in(path) for path in index.files()]
        links = index.calls(guesses=True), index.imports(), index.inheritance(), index.unresolved()
        return index.files(), symbols, links, index.problems()
