import pytest

from tests.support.repos import Repo

CART = '''"""Carts."""

from shop.base import Priced

MAX_ITEMS = 50


class Cart(Priced):
    """What a customer means to buy."""

    currency = "EUR"

    def total(self):
        return round_price(sum(self.prices))

    # Refuses the overflow.
    @logged("/basket")
    def addItem(self, item):
        if len(self.prices) < MAX_ITEMS:
            self.prices.append(item)


def round_price(amount):
    """Rounds to whole cents."""
    return round(amount, 2)
'''
CODE = {
    "shop/base.py": "class Priced:\n    prices = []\n",
    "shop/cart.py": CART,
    "shop/mail.py": "from shop.cart import Cart\n\n\ndef send_receipt(cart: Cart):\n    smtp.send(cart.total())\n",
    "tests/test_cart.py": (
        "from shop.cart import round_price\n\n\ndef test_round_price_rounds_to_whole_cents():\n"
        "    assert round_price(1.001) == round_price(1.002) == round_price(1)\n"
    ),
}


@pytest.fixture
def code(tmp_path):
    """It has no knowledge branch."""
    repo = Repo.create(tmp_path / "code")
    repo.commit(CODE)
    return repo


def hits(repo, *arguments):
    return repo.json("search", "--kind", "code", *arguments)["results"]


def titles(repo, *arguments):
    return [hit["title"] for hit in hits(repo, *arguments)]
