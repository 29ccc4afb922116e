"""Ways of writing that real code is full of. In each case, `run` makes exactly the calls listed."""

import pytest

from tests.support.repos import Repo
from tests.symbols.reading import indexed

CASES = {
    "overloads in Java": (
        {
            "Shop.java": """
                class Money { void add() {} }
                class Base { void clear(int line) {} }
                class Cart extends Base {
                    Money total() {} Cart total(Money money) {} void add(int... all) {} void clear() {}
                    void run(Cart cart) { cart.total(/* none */).add(); cart.clear(1); add(1, 2); }
                }
            """
        },
        {"Cart.total", "Money.add", "Base.clear", "Cart.add"},
    ),
    "overloads in C#": (
        {
            "Shop.cs": """
                class Base { void Clear(int line) {} }
                class Cart : Base {
                    void Clear() {} void Pay(int sum, int tip = 0) {} void Add(params int[] all) {}
                    void run(Cart cart) { Clear(1); Pay(1); Add(1, 2, 3); cart.Ship(1); }
                }
                static class Extra { static void Ship(this Cart cart, int days) {} }
            """
        },
        {"Base.Clear", "Cart.Pay", "Cart.Add", "Extra.Ship"},
    ),
    "collections in Java": (
        {
            "Shop.java": """
                class Item { void a() {} void b() {} void c() {} void size() {} }
                class Cart {
                    void run(List<Item> all, Map<Cart, Item> map) {
                        all.get(0).a(); map.get(this).b(); all.size(); all.stream().map(item -> item.c());
                    }
                }
            """
        },
        {"Item.a", "Item.b", "Item.c"},
    ),
    "collections in C#": (
        {
            "Shop.cs": """
                class Item { void A() {} void B() {} void C() {} }
                class Cart {
                    void run(List<Item> all, Dictionary<Cart, Item> map) {
                        all.Where(item => item.A()).First().B(); map[this].C();
                    }
                }
            """
        },
        {"Item.A", "Item.B", "Item.C"},
    ),
    "collections in TypeScript": (
        {
            "shop.ts": """
                class Item { a() {} b() {} c() {} }
                function run(all: Item[], map: Map<string, Item>) {
                    all.filter(item => item.a()).forEach((item, index) => item.b()); map.get('x')!.c()
                }
            """
        },
        {"Item.a", "Item.b", "Item.c"},
    ),
    "lambdas in Kotlin": (
        {
            "Shop.kt": """
                class Item {
                    fun a() {}
                    fun b() {}
                    fun c() {}
                    fun d() {}
                }
                fun run(one: Item?, all: List<Item>) {
                    one?.let { it.a(); other { it.d() } }
                    one.use { item -> item.b() }
                    all.forEach { it.c() }
                }
            """
        },
        {"Item.a", "Item.b", "Item.c"},
    ),
    "callbacks in React": (
        {
            "shop.ts": """
                function useCart() { const add = useCallback(() => {}, []); return { add, pay: useCallback(() => {}) } }
                function run() { const { add, pay } = useCart(); add(); pay() }
            """
        },
        {"useCart", "useCart.add", "useCart.pay"},
    ),
    "Go names that hide a package": (
        {
            "go.mod": "module shop",
            "cart/cart.go": """
                package cart
                type Cart int
                const (
                    Empty Cart = iota
                    Full
                )
                func (c Cart) A() {}
                func (c Cart) B() {}
                func (c Cart) C() {}
            """,
            "main.go": """
                package main
                import "shop/cart"
                type App struct { cart cart.Cart }
                var full = cart.Full
                func run(app App, other, cart cart.Cart) { app.cart.A(); cart.B(); full.C() }
            """,
        },
        {"Cart.A", "Cart.B", "Cart.C"},
    ),
    "paths, macros and closures in Rust": (
        {
            "cart/src/lib.rs": """
                pub struct Cart;
                impl Cart { pub fn a(&self) {} pub fn b(&self) {} pub fn c(&self) {} pub fn d() {} }
                pub fn open() -> Option<Cart> {}
            """,
            "app/src/main.rs": """
                use { cart::{Cart}, std::io };
                fn run(one: &Cart, all: Vec<Cart>) {
                    assert!(one.a(), Cart::d());
                    all.iter().map(|each| each.b());
                    match cart::open() { Some(found) => found.c(), None => () }
                }
            """,
        },
        {"Cart.a", "Cart.b", "Cart.c", "Cart.d", "open"},
    ),
    "macros and guards in a C header": (
        {
            "shop.h": """
                #ifdef __cplusplus
                extern "C" {
                #endif
                struct cart {
                  SHOP_FIELDS
                };
                SHOP_EXTERN void pay(void);
                #ifdef __cplusplus
                }
                #endif
            """,
            "shop.c": "void pay(void) {}",
            "main.c": '#include "shop.h"\nvoid run(void) { pay(); }',
        },
        {"pay"},
    ),
    "a base class as a field in C++": (
        {"shop.cc": "class Env { Env(); void Go() {} }; class Own : Env { Env* env_; void run() { env_->Go(); } };"},
        {"Env.Go"},
    ),
    "annotations, typedefs and fixtures in C++": (
        {
            "shop.cc": """
                class SHOP_EXPORT Cart { public: Cart(const Cart&) = delete; void Add() LOCKS_EXCLUDED(lock_) {} };
                typedef Cart Basket;
                class CartTest { Basket* basket_ GUARDED_BY(lock_); void Fill() {} };
                TEST_F(CartTest, run) { Cart cart; Fill(); basket_->Add(); }
            """
        },
        {"Cart.Add", "CartTest.Fill"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_calls_are_followed(case, tmp_path):
    files, expected = CASES[case]
    with indexed(Repo.create(tmp_path / "code"), files) as index:
        assert not index.problems()
        [run] = index.find("run")
        assert {edge.target.name for edge in index.callees(run)} == expected


def test_each_call_of_a_chain_is_on_its_own_line(tmp_path):
    source = "class Cart { add(): Cart {} pay() {} }\nnew Cart()\n  .add()\n  .pay()"
    with indexed(Repo.create(tmp_path / "code"), {"shop.ts": source}) as index:
        assert {edge.target.name: edge.lines for edge in index.calls()} == {"Cart.add": (3,), "Cart.pay": (4,)}
