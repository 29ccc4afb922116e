"""Build files say where an import leads."""

import json

import pytest

from tests.symbols.reading import calls, indexed

TOTAL = "export function total() {}"


def options(**settings):
    return json.dumps({"compilerOptions": settings})


@pytest.mark.parametrize(
    ("module", "manifests"),
    [
        ("#shop/cart", {"web/tsconfig.json": options(paths={"#*": ["none/*"], "#shop/*": ["none", "../core/src/*"]})}),
        ("cart", {"jsconfig.json": '{ // why\n"compilerOptions": {"baseUrl": "core/src", "x": "/*",},}'}),
        (
            "@shop",
            {
                "web/tsconfig.json": '{"extends": ["./tsconfig.json", "../tsconfig.base"]}',
                "tsconfig.base.json": options(baseUrl="core", paths={"@shop": ["src/cart.ts"]}),
            },
        ),
        (
            "@/cart",
            {
                "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
                "tsconfig.app.json": options(paths={"@/*": ["./core/src/*"]}),
            },
        ),
        ("@shop/core", {"core/package.json": '{"name": "@shop/core", "main": "dist/cart.js"}'}),
        ("core/x/cart", {"core/package.json": '{"name": "core", "exports": {"./x/*": {"import": "./src/*.ts"}}}'}),
    ],
    ids=["paths", "baseUrl", "extends", "references", "workspace", "exports"],
)
def test_a_script_is_found_through_its_settings(code, module, manifests):
    files = {"web/app.ts": f"import {{ total }} from '{module}'; total()", "core/src/cart.ts": TOTAL, "cart.ts": TOTAL}
    assert "web/app.ts: -> core/src/cart.ts:total" not in calls(code, files)
    assert calls(code, manifests) == {"web/app.ts: -> core/src/cart.ts:total"}


def test_a_library_is_not_taken_for_a_folder_of_its_name(code):
    files = {"app.ts": "import { total } from 'next/cart'; total()", "next/cart.ts": TOTAL, "tsconfig.json": "{}"}
    assert calls(code, files) == set()


def test_go_modules_are_found_by_their_declared_names(code):
    files = {
        "app/go.mod": "module shop.dev/app\n",
        "app/main.go": """
            package main
            import ("shop.dev/kit/v2/cart"; "github.com/other/lib/log")
            func main() { cart.Total(); log.Print() }
        """,
        "app/log/log.go": "package log\nfunc Print() {}\n",
        "shared/go.mod": '// Shared.\nmodule "shop.dev/kit/v2" // The second.\n',
        "shared/cart/cart.go": "package cart\nfunc Total() {}\n",
    }
    assert calls(code, files) == {"app/main.go:main -> shared/cart/cart.go:Total"}


def test_a_crate_is_found_by_its_declared_name(code):
    files = {
        "app/src/main.rs": "use shop_cart::total;\nfn main() { total(); }",
        "cart/Cargo.toml": '[package]\nname = "shop-cart"',
        "cart/src/lib.rs": "pub fn total() {}",
    }
    assert calls(code, files) == {"app/src/main.rs:main -> cart/src/lib.rs:total"}


def test_a_manifest_is_no_file_of_code(code):
    with indexed(code, {"go.mod": "module shop", "package.json": '{"name": "\\ud800"}', "a.ts": TOTAL}) as index:
        assert list(index.files()) == ["a.ts"]
