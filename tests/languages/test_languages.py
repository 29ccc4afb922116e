"""Each language has a small shop in fixtures/. Its calls.txt lists the calls, and leaves out the look-alikes."""

import shutil
from pathlib import Path

import pytest

from kb.base.repository import Repository
from kb.index.symbols import open_symbols
from kb.sources.code.grammars import GRAMMARS
from kb.sources.code.languages import LANGUAGES as ENTRIES
from tests.support.repos import Repo

FIXTURES = Path(__file__).parent / "fixtures"
LANGUAGES = sorted(folder.name for folder in FIXTURES.iterdir())


@pytest.fixture
def shop(language, tmp_path):
    repo = Repo.create(tmp_path / "shop")
    shutil.copytree(FIXTURES / language, repo.path, dirs_exist_ok=True)
    return repo


def calls(repo):
    answer = repo.json("calls")
    assert answer["problems"] == []
    return sorted(
        " -> ".join(f"{edge[end]['path']}:{edge[end]['name']}" for end in ("from", "to")) for edge in answer["edges"]
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_calls_are_exactly_those_listed(shop):
    assert calls(shop) == shop.read("calls.txt").splitlines()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_file_that_is_added_last_gives_the_same_calls(shop):
    for path in shop.git("ls-files", "--others").splitlines():
        source = shop.read(path)
        shop.write({path: None})
        calls(shop)
        shop.write({path: source})
        assert calls(shop) == shop.read("calls.txt").splitlines(), path


@pytest.mark.parametrize(
    ("language", "name", "signature"),
    [
        ("go", "Cart.Total", "func (c *Cart) Total() int"),
        ("java", "Cart.total", "@Override public int total()"),
        ("csharp", "Cart.Total", "public int Total()"),
        ("rust", "Cart.total", "pub fn total(&self) -> u32"),
        ("kotlin", "Cart.total", "override fun total(): Int"),
        ("php", "Cart.total", "public function total(): int"),
        ("ruby", "Cart.total", "def total"),
        ("swift", "Cart.total", "public func total() -> Int"),
        ("c", "cart_total", "int cart_total(cart_t *cart)"),
        ("cpp", "Cart.total", "int Cart::total()"),
    ],
)
def test_a_function_has_its_signature_and_its_comment(shop, name, signature):
    with open_symbols(Repository(shop.path)) as index:
        [symbol] = index.find(name)
    assert symbol.signature == signature
    assert symbol.docstring.lower().endswith("adds up the prices.")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("go", {("Cart", "Base")}),
        ("java", {("Cart", "Base"), ("Cart", "Priced")}),
        ("csharp", {("Cart", "Base"), ("App", "Base")}),
        ("rust", {("Item", "Logged")}),
        ("kotlin", {("Cart", "Base"), ("Cart", "Priced")}),
        ("php", {("Cart", "Base"), ("Cart", "Priced"), ("Cart", "Logs")}),
        ("ruby", {("Shop.Cart", "Shop.Base"), ("Shop.Cart", "Shop.Logs"), ("Shop.Item", "Shop.Item.Taxed")}),
        ("swift", {("Cart", "Base"), ("Cart", "Priced")}),
        ("cpp", {("shop.Cart", "shop.Base")}),
    ],
)
def test_classes_lead_to_what_they_inherit(shop, expected):
    with open_symbols(Repository(shop.path)) as index:
        assert {(edge.source.name, edge.target.name) for edge in index.inheritance()} == expected


@pytest.mark.parametrize(
    ("language", "imported", "importers"),
    [
        ("go", "cart/item.go", ["main.go"]),
        ("go", "http/http.go", []),
        ("java", "shop/cart/Cart.java", ["shop/App.java"]),
        ("csharp", "Shop/Carts/Cart.cs", ["Shop/Base.cs", "Web/App.cs"]),
        ("rust", "src/cart/item.rs", ["src/cart/mod.rs", "src/main.rs"]),
        ("kotlin", "shop/cart/Cart.kt", ["shop/App.kt"]),
        ("php", "src/Cart.php", ["index.php"]),
        ("ruby", "lib/shop/item.rb", ["lib/shop/cart.rb"]),
        ("swift", "Sources/Shop/Cart.swift", ["Sources/App/main.swift"]),
        ("c", "include/shop.h", ["src/cart.c", "src/main.c"]),
        ("cpp", "include/shop/cart.hpp", ["src/cart.cpp", "src/main.cpp"]),
    ],
)
def test_imports_lead_to_files(shop, imported, importers):
    with open_symbols(Repository(shop.path)) as index:
        assert sorted(index.importers(imported)) == importers


def test_a_name_is_found_among_many_wildcard_imports(tmp_path):
    repo = Repo.create(tmp_path / "code")
    headers = {f"part{number}.h": f"void part{number}() {{}}\n" for number in range(40)}
    includes = "".join(f'#include "{header}"\n' for header in headers)
    repo.write({**headers, "main.c": includes + "int main() { part39(); }\n"})
    assert calls(repo) == ["main.c:main -> part39.h:part39"]


def test_each_grammar_has_an_entry():
    assert ENTRIES.keys() == GRAMMARS.keys()
