"""A new worktree starts from another's index of code, and shares its vectors."""

import pytest

from kb.base.files import replace_file
from kb.base.progress import silently
from kb.base.repository import Repository
from kb.index.code.update import CodeCache
from kb.index.symbols import open_symbols
from tests.code_search.conftest import CART, CODE, hits, titles
from tests.support.repos import Repo

QUERIES = ["cart", "round price", "send receipt", "refund", "Priced", "draft"]


@pytest.fixture
def agent(code):
    code.git("worktree", "add", "--quiet", "../agent")
    return Repo(code.path.parent / "agent")


def indexed(repo):
    """Updates the index, and gives the files that it read for that."""
    paths, repository = set(), Repository(repo.path)
    with open_symbols(repository, silently) as symbols:
        CodeCache(repository, symbols, lambda items, _: paths.update(items) or items).read(lambda index: None)
    return paths


def found(repo):
    """Scores are left out: BM25 counts deleted passages until their segment is merged."""
    return [
        sorted((hit["path"], hit["line"], hit["title"]) for hit in hits(repo, "-n", "50", query)) for query in QUERIES
    ]


def folders(repo):
    return list(repo.path.glob(".git/kb/code/words-*/*/"))


def test_only_what_differs_is_read_and_the_hits_are_those_of_a_full_build(code, agent):
    assert indexed(code) == set(CODE)
    code.write({"draft.py": "def draft(): ...\n"})
    before = found(code)
    agent.write({"shop/cart.py": f"{CART}\n\ndef refund(cart): ...\n", "shop/mail.py": None})
    assert indexed(agent) == {"shop/cart.py"}
    from_a_copy = found(agent)
    assert (titles(agent, "refund"), titles(agent, "draft")) == (["refund"], [])
    agent.kb("index", "--rebuild", "--only", "lexical")
    assert (found(agent), found(code)) == (from_a_copy, before)


def test_a_worktree_that_is_gone_serves_once_more_and_is_cleared_away(code, agent):
    indexed(agent)
    code.git("worktree", "remove", str(agent.path))
    assert (indexed(code), len(folders(code))) == (set(), 1)
    code.git("worktree", "add", "--quiet", str(agent.path))
    assert (indexed(agent), len(folders(code))) == (set(), 2)
    code.git("worktree", "remove", str(agent.path))
    code.kb("index", "--only", "lexical")
    assert len(folders(code)) == 1


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "*.idx"])
def test_damage_is_not_inherited(code, agent, pattern):
    expected = found(code)
    for file in folders(code)[0].glob(pattern):
        # Not in place: a thread of tantivy's may still have it mapped, and would die of the truncation.
        replace_file(file, b"\xff" * 40 + file.read_bytes()[40:])
    assert found(agent) == expected
