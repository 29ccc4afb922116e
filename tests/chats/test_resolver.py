"""A mention links to a file or a symbol only where it can mean nothing else."""

import pytest

from kb.base.repository import Repository
from kb.query.resolver import Link, Resolver
from kb.sources.chats.syntax import artifacts_in
from tests.support.repos import Repo

CART, ORDERS, MAIL = "shop/cart.py", "shop/orders/models.py", "shop/mail/models.py"


@pytest.fixture
def shop(tmp_path):
    repo = Repo.create(tmp_path / "shop")
    repo.commit(
        {
            CART: "class Cart:\n    def add_item(self): ...\n    def total(self): ...\n",
            ORDERS: "def load_all(): ...\ndef place_order(): ...\n",
            MAIL: "def load_all(): ...\n",
            "README.md": "Shop\n",
            "docs/README.md": "Docs\n",
        }
    )
    repo.write({"draft.py": "def draft_order(): ...\n"})
    return repo


def links(repo, text):
    return Resolver(Repository(repo.path)).resolve(artifacts_in(text))


def test_a_file_is_known_by_any_ending_that_only_it_has(shop):
    for mention in (CART, "cart.py:2", "./shop/cart.py", "@shop/cart.py", r"shop\cart.py", f"{shop.path}/{CART}"):
        assert links(shop, f"See {mention}.") == [Link(CART)], mention
    assert links(shop, "orders/models.py, README.md and cart.py") == [Link(ORDERS), Link("README.md"), Link(CART)]


def test_a_file_that_is_doubtful_foreign_or_untracked_is_not_linked(shop):
    mentions = "models.py art.py other/cart.py ../shop/cart.py ~/other/shop/cart.py node_modules/shop/cart.py draft.py"
    assert links(shop, mentions) == []


def test_a_symbol_is_linked_where_it_has_one_definition(shop):
    for mention in ("add_item", "`Cart.add_item()`", "`self.add_item`", "Cart::add_item"):
        assert links(shop, mention) == [Link(CART, "Cart.add_item")], mention
    assert links(shop, "`mail.load_all`") == [Link(MAIL, "load_all")]
    assert links(shop, "load_all, `total`, `requests.place_order`, draft_order and no_such_name") == []


def test_a_file_beside_a_name_settles_which_is_meant(shop):
    assert links(shop, "load_all in mail/models.py") == [Link(MAIL), Link(MAIL, "load_all")]
    assert links(shop, "`total` in cart.py") == [Link(CART), Link(CART, "Cart.total")]


def test_a_trace_from_a_container_links_the_project_s_frames_alone(shop):
    trace = (
        "Traceback (most recent call last):\n"
        '  File "/app/shop/cart.py", line 3, in total\n'
        '  File "/usr/lib/site-packages/shop/mail/models.py", line 1, in load_all\n'
    )
    assert links(shop, trace) == [Link(CART)]


def test_paths_start_at_the_top_whatever_the_working_folder(shop):
    assert links(Repo(shop.path / "docs"), "cart.py") == [Link(CART)]


def test_a_bare_repository_links_files(shop):
    assert links(shop.clone("bare.git", "--bare"), "add_item in cart.py") == [Link(CART)]


def test_a_repository_without_commits_links_nothing(tmp_path):
    assert links(Repo.create(tmp_path / "new"), "add_item in cart.py") == []
