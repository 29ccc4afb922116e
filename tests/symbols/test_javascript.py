"""Calls in JavaScript, TypeScript and TSX."""

import pytest

from tests.symbols.reading import calls, indexed


@pytest.mark.parametrize("suffix", ["js", "ts"])
@pytest.mark.parametrize(
    ("library", "use"),
    [
        ("export function total() {}", "import { total as t } from './lib'; t()"),
        ("export const total = () => {}", "import * as lib from './lib/index.js'; lib.total()"),
        ("export default function total() {}", "import sum from './lib'; sum()"),
        ("function total() {}; export default total", "import sum from './lib'; sum()"),
        ("function total() {}; export { total as sum }", "import { sum } from '@/lib'; sum()"),
        ("function total() {}; module.exports = { total }", "const { total: t } = require('./lib'); t()"),
        ("module.exports = function total() {}", "require('./lib')()"),
        ("module.exports = { total() {} }", "const lib = require('./lib'); lib.total()"),
        ("export const total = guarded(async () => {})", "import { total } from './lib'; total()"),
        ("const total = guarded(() => {}); export { total }", "import { total } from './lib'; total()"),
        ("exports.total = guarded(() => {})", "require('./lib').total()"),
        ("exports.total = async () => {}", "const { total } = await import('./lib'); total()"),
    ],
)
def test_modules(code, suffix, library, use):
    files = {f"src/lib/index.{suffix}": library, f"src/use.{suffix}": use}
    assert calls(code, files) == {f"src/use.{suffix}: -> src/lib/index.{suffix}:total"}


def test_a_name_is_followed_through_files_that_export_it_again(code):
    files = {
        "a.js": "export function total() {}",
        "b.ts": "export { total as sum } from './a'",
        "c.ts": "export * from './b'",
        "use.tsx": "import { sum } from './c'; sum()",
    }
    assert calls(code, files) == {"use.tsx: -> a.js:total"}


@pytest.mark.parametrize("path", ["app.js", "app.ts"])
def test_classes_objects_and_hidden_names(code, path):
    source = """
        class Base { constructor() {} close() {} }
        class Cart extends Base {
          store = new Store();
          constructor() { super(); this.api = api }
          get self() { return this }
          save = () => { [1].map(() => this.store.put()) }
          close() { super.close(); this.self.api.send() }
        }
        class Store { put() {} }
        const api = { send() { this.log() }, log: () => {} };
        function Old() {}
        Old.prototype.start = function () { this.stop() };
        Old.prototype.stop = function () {};
        app.listen = function () { this.start() };
        app.start = function () {};
        function run() { new Cart().save() }
        function hidden({ run }, [Cart]) { run(); Cart(); send(); put() }
        """
    assert {call.replace(f"{path}:", "") for call in calls(code, {path: source})} == {
        "Cart.constructor -> Base.constructor",
        "Cart.save -> Store.put",
        "Cart.close -> Base.close",
        "Cart.close -> api.send",
        "api.send -> api.log",
        "Old.start -> Old.stop",
        "app.listen -> app.start",
        "run -> Cart.constructor",
        "run -> Cart.save",
    }


def test_declared_types(code):
    source = """
        interface Store<T> { put(item: T): void }
        class Item { price() {} }
        class Cart {
          private items: Item[] = [];
          constructor(private readonly store: Store<Item>) {}
          save() { this.store!.put(1) }
          each() { for (const item of this.items) item.price() }
          async load(): Promise<Item | null> { return fetch() }
          async show() { (await this.load())?.price() }
        }
        function cast(value: unknown) { (value as Item).price() }
        function other(value: Money) { value.price() }
        """
    assert {call.replace("app.ts:", "") for call in calls(code, {"app.ts": source})} == {
        "Cart.save -> Store.put",
        "Cart.each -> Item.price",
        "Cart.show -> Cart.load",
        "Cart.show -> Item.price",
        "cast -> Item.price",
    }


@pytest.mark.parametrize("path", ["page.jsx", "page.tsx"])
def test_rendering_a_component_calls_it(code, path):
    source = "const Row = () => <p />; function p() {}; function Page() { return <div><Row /></div> }"
    assert calls(code, {path: source}) == {f"{path}:Page -> {path}:Row"}


def test_the_comment_above_a_symbol_is_its_docstring(code):
    source = """\
        /**
         * Holds items.
         */
        export class Cart {
          // Adds up,
          // with tax.
          @cached()
          total(tax: number): number { return 0 }
        }
        export const empty = (size = {}) => new Cart()
        """
    with indexed(code, {"cart.ts": source}) as index:
        assert [symbol[1:] for symbol in index.symbols_in("cart.ts")] == [
            ("Cart", "class", 4, 9, "class Cart", "Holds items."),
            ("Cart.total", "method", 8, 8, "total(tax: number): number", "Adds up,\nwith tax."),
            ("empty", "function", 10, 10, "empty = (size = {}) =>", ""),
        ]
