"""The technical things in a message are found by their form, and its prose is told from what was pasted."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.sources.chats.syntax import artifacts_in, prose_of

TRACES = {
    "python": "Traceback (most recent call last):\n  File \"shop/cart.py\", line 3, in total\n    x()\nKeyError: 'sku'",
    "node": "TypeError: x is not a function\n    at total (src/cart.js:3:9)\n    at main (src/app.js:8:1)",
    "java": "\tat shop.Cart.total(Cart.java:3)\n\tat shop.App.main(App.java:8)",
    "go": "goroutine 1 [running]:\nmain.total(0x0)\n\t/app/cart.go:3 +0x1d\nmain.main()\n\t/app/main.go:8 +0x2a",
}


def found(text, kind):
    return [artifact.text for artifact in artifacts_in(text) if artifact.kind == kind]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("path", "See src/cart.py:12:4, (README.md) and @docs/api.", ["src/cart.py:12", "README.md", "docs/api"]),
        ("path", r"[cart](src/cart.py#L7-L9) src\app.ts Dockerfile", ["src/cart.py:7", r"src\app.ts", "Dockerfile"]),
        ("path", "`cmd/shop/cli` and tests/test_a.py::test_b", ["cmd/shop/cli", "tests/test_a.py"]),
        ("path", "and/or build/test/lint, /clear, Node.js, e.g. 1.2.3 on 12/03/2024 at https://example.org/a.md", []),
        (
            "url",
            "(see https://example.org/a_(b)), https://example.org/c.",
            ["https://example.org/a_(b)", "https://example.org/c"],
        ),
        ("ticket", "Fixes SHOP-12, #34 and team/shop#5.", ["SHOP-12", "#34", "team/shop#5"]),
        ("ticket", "UTF-8, SHA-256, #fff and # 3", []),
        ("symbol", "Call `total(items)`, Cart.add_item or makeOrder().", ["total", "Cart.add_item", "makeOrder"]),
        ("symbol", "Plain words, Vue.js and the commit `c05370d`.", []),
        ("command", "Run `npm run build`, then\n$ make test", ["make test", "npm run build"]),
        ("command", "```bash\n# set up\ncd shop\n```\nGo on and make it so.", ["cd shop"]),
        (
            "error",
            "It says\nfatal: not a repository\nand KeyError: 'sku'",
            ["fatal: not a repository", "and KeyError: 'sku'"],
        ),
        ("error", "An error is fine here.", []),
        ("code", "````md\n```\ninner\n```\n````\n~~~\ncut off", ["```\ninner\n```", "cut off"]),
    ],
)
def test_each_kind_is_found_by_its_form(kind, text, expected):
    assert found(text, kind) == expected


@pytest.mark.parametrize("language", TRACES)
@pytest.mark.parametrize("frame", ["{}", "```\n{}\n```"])
def test_a_stack_trace_is_one_artifact_and_no_prose(language, frame):
    text = f"It fails:\n{frame.format(TRACES[language])}\nWhy is that?"
    assert found(text, "trace") == [TRACES[language]]
    assert prose_of(text).startswith("It fails:\n") and prose_of(text).endswith(" lines]\nWhy is that?")


def test_what_was_pasted_becomes_a_marker():
    log = "12:00:01 starting\n12:00:02 listening\n12:00:03 stopped"
    text = f"Look:\n```python\nx = 1\n```\nthen\n{log}\n- a point\n  that goes on"
    assert prose_of(text) == "Look:\n[python code: 1 line]\nthen\n[log: 3 lines]\n- a point\n  that goes on"


def test_a_thing_that_is_mentioned_twice_is_found_once():
    assert found("a.py, `a.py` and a.py", "path") == ["a.py"]


PIECES = ["```", "~~~", "\n", "  ", "`", "a.py", ":3", "at ", "$ ", "word", "https://", "(", ")", "{", "Error: ", "\r"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_line_of_prose_can_be_quoted(text):
    assert all(line in text.split("\n") or line[0] == "[" for line in prose_of(text).split("\n") if line)
    assert all(artifact.text for artifact in artifacts_in(text))
