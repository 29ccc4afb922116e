"""`calls`, `callers`, `callees` and `index`, and the questions that other commands ask of the index."""

import pytest

from kb.index.symbols import End, Unresolved
from tests.symbols.reading import indexed

FILES = {
    "shop/cart.py": "class Cart:\n    def total(self):\n        return tax()\n\ndef tax(): ...\n",
    "shop/web.py": "from .cart import *\nclass Big(Cart): ...\ndef view():\n  Big().total()\n  print(1)\nview()\n",
    "jobs.py": "def run(job):\n    job.total()\n",
    "page.js": "other.total()\n",
}


@pytest.fixture
def shop(code):
    code.write(FILES)
    return code


def names(result):
    return [(edge["from"]["name"], edge["to"]["name"]) for edge in result["edges"]]


def test_calls_gives_both_ends_and_the_lines(shop):
    result = shop.json("calls")
    assert names(result) == [("Cart.total", "tax"), ("", "view"), ("view", "Cart.total")]
    assert result["edges"][2] == {
        "from": {"path": "shop/web.py", "name": "view"},
        "to": {"path": "shop/cart.py", "name": "Cart.total"},
        "confidence": "resolved",
        "lines": [4],
        "repo": None,
    }
    assert shop.refs() == ""


def test_a_match_by_name_is_a_marked_guess_within_one_language(shop):
    guesses = [edge for edge in shop.json("calls", "--guesses")["edges"] if edge["confidence"] == "guess"]
    assert names({"edges": guesses}) == [("run", "Cart.total")]
    assert "jobs.py:2  run -> Cart.total in shop/cart.py (a guess)" in shop.kb("callers", "total", "--guesses").out
    assert names(shop.json("callees", "run", "--guesses")) == [("run", "Cart.total")]
    assert "No callees were found" in shop.kb("callees", "run").out


@pytest.mark.parametrize("name", ["total", "Cart.total", "Cart::total", "shop/cart.py:total", "cart.py:total", "Cart"])
def test_the_ways_to_name_a_symbol(shop, name):
    assert names(shop.json("callers", name)) == [("view", "Cart.total")]


def test_depth_follows_calls_further(shop):
    assert shop.kb("callers", "tax", "--depth", "9").out.splitlines() == [
        "shop/cart.py:5  def tax()",
        "  shop/cart.py:3  Cart.total -> tax",
        "    shop/web.py:4  view -> Cart.total in shop/cart.py",
        "      shop/web.py:6  (top level) -> view",
    ]
    assert [edge["depth"] for edge in shop.json("callees", "view", "--depth", "2")["edges"]] == [1, 2]


@pytest.mark.parametrize(
    ("name", "hint"), [("totl", "total"), ("cart.total", "Cart.total"), ("jobs.py:tax", "shop/cart.py:tax")]
)
def test_an_unknown_name_gets_suggestions(shop, name, hint):
    assert f"Did you mean {hint}?" in shop.kb("callers", name, status=2).err


@pytest.mark.parametrize("options", [(), ("--only", "symbols"), ("--only", "symbols", "--rebuild")])
def test_index_builds_the_symbols_without_a_knowledge_branch(shop, options):
    assert "Indexed 6 symbols in 4 files of code." in shop.kb("index", *options).out


def test_what_other_commands_can_ask(code):
    with indexed(code, FILES) as index:
        assert index.files()["jobs.py"] == code.git("hash-object", "jobs.py")
        assert index.enclosing("shop/cart.py", 3).name == "Cart.total"
        assert index.enclosing("shop/cart.py", 4) is None
        assert index.importers("shop/cart.py") == ["shop/web.py"]
        assert [(edge.source.name, edge.target.name) for edge in index.inheritance()] == [("Big", "Cart")]
        assert Unresolved(End("shop/web.py", "view"), "call", "print", 5) in index.unresolved()
