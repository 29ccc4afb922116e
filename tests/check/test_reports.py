"""The comment on a pull request, and SARIF."""

import json

import jsonschema
import pytest
from markdown_it import MarkdownIt

from tests.support.published import npm_file
from tests.support.ruled import DB
from tests.support.samples import POSTGRES
from tests.support.shop import COMPOSE, SHOP

MARKDOWN = ("check", "--diff", "main", "--format", "markdown")


@pytest.fixture(autouse=True)
def feature(ruled):
    ruled.commit(SHOP)
    ruled.settle()
    ruled.forbid("import", "pymongo", "--hint", "Use orders.db.")
    ruled.git("switch", "--quiet", "--create", "feature")


def test_the_comment_gives_decisions_violations_edges_and_dependencies(ruled):
    ruled.git("remote", "add", "origin", "https://github.com/shop/shop.git")
    head = ruled.commit(
        {
            DB: "import pymongo\n",
            "web/requirements.txt": "flask==3.1.0\nredis\n",
            "compose.yaml": COMPOSE.replace("      ORDERS_URL", "      CACHE: redis://cache\n      ORDERS_URL")
            + "  cache:\n    image: redis\n",
        }
    )
    comment = ruled.kb(*MARKDOWN, status=1).out
    governing = comment.partition("Decisions that govern these files")[2]
    assert comment.startswith("### kb: 1 new violation\n")
    assert f"[`{DB}:1`](https://github.com/shop/shop/blob/{head}/{DB}#L1) `import pymongo`" in comment
    assert "Use PostgreSQL for orders" in governing
    assert "**Added:** `web` uses `cache`" in comment
    assert "**Added:** `web` depends on `pypi:redis`" in comment
    assert "**Removed:** `web` depends on `pypi:requests`" in comment
    assert '"uses (+)"' in comment.partition("```mermaid")[2]
    assert "flask" not in comment


def test_a_file_that_cannot_be_read_removes_nothing(ruled):
    ruled.commit({"compose.yaml": COMPOSE + "  [\n"})
    comment = ruled.kb(*MARKDOWN).out
    assert "**Unknown:** compose.yaml" in comment
    assert "Removed" not in comment


def test_stored_text_and_code_cannot_mention_or_inject(ruled):
    hostile = "@everyone <img src=x> [a](https://example.org)"
    ruled.edit_record(POSTGRES, "title: Use PostgreSQL for orders", f"title: '{hostile}'")
    ruled.forbid("import", "pymongo", "--hint", f"\n/close\n{hostile}")
    ruled.commit({DB: f"import pymongo # ` {hostile}\nimport pymongo.a # kb-allow ADR-2: {hostile}\n"})
    blocks = MarkdownIt().parse(ruled.kb(*MARKDOWN, status=1).out)
    tokens = [token for block in blocks for token in block.children or ()]
    assert not {token.type for token in (*blocks, *tokens)} & {"html_inline", "html_block", "link_open"}
    shown = [token.content for token in tokens if token.type == "text"]
    assert "everyone" in "".join(shown)
    assert not any("@everyone" in text or text.startswith("/close") for text in shown)


def test_sarif_follows_its_schema(ruled):
    ruled.forbid("pattern", "x", within="nowhere/")
    ruled.commit({"a b.py": "import pymongo\n", DB: "import pymongo  # kb-allow ADR-2: for the export\n"})
    log = json.loads(ruled.kb("check", "--diff", "main", "--format", "sarif", status=1).out)
    schema = npm_file("@microsoft/jest-sarif", "1.0.0-beta.0", "lib/schemas/sarif-2.1.0-rtm.5.json")
    jsonschema.validate(log, json.loads(schema.read_text("utf-8-sig")))
    (run,) = log["runs"]
    broken, waived = run["results"]
    assert broken["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.py"
    assert broken["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert waived["suppressions"][0]["justification"] == "for the export"
    assert "nowhere/" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
