"""Searching code by its words: what is found, where, and that it follows the working tree."""

import pytest

from kb.base.files import replace_file
from tests.code_search.conftest import CART, hits, titles
from tests.support.repos import Repo
from tests.support.shop import SHOP


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("total", "Cart.total"),
        ("Cart", "Cart"),
        ("Cart::total()", "Cart.total"),
        ("round_price", "round_price"),
        ("additem", "Cart.addItem"),
        ("add item", "Cart.addItem"),
        ("MAX_ITEMS", "shop/cart.py"),
        ("currency", "Cart"),
        ("overflow", "Cart.addItem"),
        ("/basket", "Cart.addItem"),
        ("round a price to whole cents", "round_price"),
        ("test_round_price_rounds_to_whole_cents", "test_round_price_rounds_to_whole_cents"),
    ],
)
def test_the_definition_comes_first_and_each_quote_is_at_its_lines(code, query, first):
    found = hits(code, query)
    assert found[0]["title"] == first
    for hit in found:
        lines = code.read(hit["path"]).split("\n")
        assert hit["sources"][0]["quote"] in "\n".join(lines[hit["line"] - 1 : hit["end_line"]])
        assert "\n".join(lines[hit["snippet_line"] - 1 :]).startswith(hit["snippet"])


def test_a_name_is_followed_by_its_uses_and_then_by_its_tests(code):
    assert titles(code, "round_price")[:3] == ["round_price", "Cart.total", "test_round_price_rounds_to_whole_cents"]
    printed = code.kb("search", "--kind", "code", "round_price").out
    assert printed.startswith("1. round_price  shop/cart.py:23-25\n     23  def round_price(amount):\n")


def test_it_follows_the_working_tree(code):
    code.kb("init")
    assert code.json("status")["caches"]["code"]["state"] == "missing"
    assert hits(code, "round_price")[0]["line"] == 23
    code.write({"shop/cart.py": "\r\n\r\n" + CART, "shop/mail.py": None, "new.js": "function refund() {}\n"})
    assert code.json("status")["caches"]["code"] == {"state": "behind", "behind": 3}
    assert [hit["line"] for hit in hits(code, "round_price") if hit["title"] == "round_price"] == [25]
    assert (titles(code, "receipt"), titles(code, "refund")) == ([], ["refund"])
    assert code.json("status")["caches"]["code"]["state"] == "fresh"


def test_each_worktree_has_its_own_answers(code, tmp_path):
    code.git("worktree", "add", "--quiet", str(tmp_path / "other"))
    other = Repo(tmp_path / "other")
    other.write({"shop/mail.py": None})
    assert (titles(code, "receipt"), titles(other, "receipt")) == (["send_receipt"], [])


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.idx", "*.term", "*.fast"])
def test_a_damaged_index_is_rebuilt(code, pattern):
    before = hits(code, "total")
    files = list((code.path / ".git/kb/code").rglob(pattern))
    assert files
    for file in files:
        replace_file(file, b"damaged")
    assert hits(code, "total") == before


def test_overloads_and_symbols_on_one_line_are_told_apart(code):
    code.write({"twice.py": "def twin(): pass\ndef twin(a): pass\n", "line.js": "class A { twin() {} }"})
    assert {hit["id"] for hit in hits(code, "-n", "3", "twin")} == {
        "twice.py:twin",
        "twice.py:twin#2",
        "line.js:A.twin",
    }


def test_a_file_that_cannot_be_read_is_named(code):
    (code.path / "blob.py").write_bytes(b"\0\1\2" * 9)
    answer = code.json("search", "--kind", "code", "kb:state total")
    assert [problem["file"] for problem in answer["problems"]] == ["blob.py"]
    assert answer["results"][0]["title"] == "Cart.total"
    assert titles(code, "kb:state") == []


def test_code_and_records_are_searched_apart(code):
    code.kb("init")
    assert code.search("round_price") == []
    for options in (["--kind", "decision"], ["--pending"], ["--at", "HEAD"], ["--tag", "x"]):
        assert options[0] in code.kb("search", "--kind", "code", *options, "total", status=2).err
    assert "reviewed graph" in code.kb("search", "--kind", "code", "--service", "shop", "total", status=2).err


def test_a_service_narrows_it_to_its_folder(code):
    code.commit(SHOP)
    code.settle()
    assert {hit["path"].split("/")[0] for hit in hits(code, "--service", "web", "order")} == {"web"}
    assert "Did you mean orders?" in code.kb("search", "--kind", "code", "--service", "order", "x", status=2).err
    assert "no folder" in code.kb("search", "--kind", "code", "--service", "db", "x", status=2).err


def test_it_spans_linked_checkouts(tmp_path):
    hub, orders = Repo.create(tmp_path / "hub"), Repo.create(tmp_path / "orders")
    hub.commit({path: text for path, text in SHOP.items() if not path.startswith("orders/")})
    orders.commit({path.removeprefix("orders/"): text for path, text in SHOP.items() if path.startswith("orders/")})
    hub.kb("init")
    hub.kb("config", "linked", "orders")
    assert "not checked out" in hub.json("search", "--kind", "code", "save")["problems"][0]["message"]
    hub.kb("projects", "add", "--team", str(orders.path))
    assert hits(hub, "save")[0]["id"] == "orders:storage.py:save"
    assert {hit["repo"] for hit in hits(hub, "order")} == {None, "orders"}
    hub.settle()
    assert {hit["repo"] for hit in hits(hub, "--service", "orders", "order")} == {"orders"}
