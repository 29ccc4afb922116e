"""Calls in Python are followed only where scopes, imports or receivers show the way."""

import pytest

from tests.symbols.reading import calls, indexed

CASES = {
    "a local name hides a function": (
        """
        def save(): ...
        def one(save): save()
        def two(): save()
        """,
        {"two -> save"},
    ),
    "a method is no variable of the other methods": (
        """
        class Cart:
            def total(self): ...
            def show(self): total()
        """,
        set(),
    ),
    "an object's constructor, fields and methods": (
        """
        class Store:
            def put(self): ...
        class Cart:
            def __init__(self): self.store = Store()
            def save(self):
                def later(): self.store.put()
            def __call__(self): ...
            @classmethod
            def empty(cls): return cls()
        Cart.empty().save()
        Cart()()
        """,
        {
            "Cart.save.later -> Store.put",
            "Cart.empty -> Cart.__init__",
            " -> Cart.empty",
            " -> Cart.save",
            " -> Cart.__init__",
            " -> Cart.__call__",
        },
    ),
    "a shared ancestor is searched last": (
        """
        class Base:
            def __init__(self): ...
            def run(self): ...
        class Left(Base): ...
        class Right(Base):
            def run(self): ...
        class Both(Left, Right):
            def run(self): super().run()
        """,
        {"Both.run -> Right.run"},
    ),
    "declared types": (
        """
        class Item:
            def price(self): ...
            @property
            def twin(self) -> "Item": ...
        def optional(item: Optional[Item]): item.price()
        def union(item: Item | None): item.twin.price()
        def each(items: list[Item]): [item.price() for item in items]
        def other(item: Decimal): item.price()
        """,
        {"optional -> Item.price", "union -> Item.price", "each -> Item.price"},
    ),
    "assignments, tuples and tables": (
        """
        def a(): ...
        def b(): ...
        first, *_, last = a, None, b
        table = {"a": a}
        table["b"] = b
        def unpacked(): first()
        def by_key(): table["b"]()
        def dispatch(key): table[key]()
        """,
        {"unpacked -> a", "by_key -> b", "dispatch -> a", "dispatch -> b"},
    ),
    "arguments": (
        """
        def a(): ...
        def b(): ...
        class Job:
            def run(self, first, second): second()
        Job().run(a, second=b)
        Job.run(Job(), a, b)
        """,
        {" -> Job.run", "Job.run -> b"},
    ),
    "cycles end": (
        """
        class A(B): ...
        class B(A):
            def run(self): ...
        x = y
        y = x
        def again(): return again()
        x(), again()(), A().run()
        """,
        {"again -> again", " -> again", " -> B.run"},
    ),
}


@pytest.mark.parametrize(("source", "expected"), CASES.values(), ids=CASES)
def test_within_a_file(code, source, expected):
    assert {call.replace("app.py:", "") for call in calls(code, {"app.py": source})} == expected


@pytest.mark.parametrize(
    "source",
    [
        "import shop.cart\nshop.cart.total()",
        "import shop.cart as c\nc.total()",
        "from shop import cart\ncart.total()",
        "from shop import total as t\nt()",
        "from shop.cart import *\ntotal()",
        "from . import cart\ncart.total()",
        "from ..shop.cart import total\ntotal()",
    ],
)
def test_imports(code, source):
    files = {"src/shop/__init__.py": "from .cart import total", "src/shop/cart.py": "def total(): ..."}
    assert calls(code, files | {"src/shop/use.py": source}) == {"src/shop/use.py: -> src/shop/cart.py:total"}


def test_each_service_imports_its_own_module_and_the_shared_package(code):
    main = "import config, common\nconfig.load()\ncommon.log()"
    files = {f"{service}/config.py": "def load(): ..." for service in ("api", "jobs")}
    assert calls(code, files | {"api/main.py": main, "libs/common/__init__.py": "def log(): ..."}) == {
        "api/main.py: -> api/config.py:load",
        "api/main.py: -> libs/common/__init__.py:log",
    }


def test_a_module_inside_a_package_does_not_hide_the_standard_library(code):
    files = {"shop/__init__.py": "", "shop/json.py": "def loads(): ...", "shop/use.py": "import json\njson.loads()"}
    assert calls(code, files) == set()


def test_symbols_have_kinds_lines_signatures_and_docstrings(code):
    source = '''\
        class Cart(Base):
            """Holds items."""

            async def total(
                self, tax: float
            ) -> int:
                """Adds up.

                With tax.
                """
        '''
    with indexed(code, {"cart.py": source}) as index:
        assert [symbol[1:] for symbol in index.symbols_in("cart.py")] == [
            ("Cart", "class", 1, 10, "class Cart(Base)", "Holds items."),
            ("Cart.total", "method", 4, 10, "async def total( self, tax: float ) -> int", "Adds up.\n\nWith tax."),
        ]
