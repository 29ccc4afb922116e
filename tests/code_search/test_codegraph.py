"""The database that `kb export codegraph` writes."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

# Read at import, because each test starts without the KB_ variables.
CODEGRAPH = os.environ.get("KB_TEST_CODEGRAPH")
OFFLINE = ("DO_NOT_TRACK", "CODEGRAPH_NO_UPDATE_CHECK", "CODEGRAPH_NO_DOWNLOAD", "CODEGRAPH_NO_DAEMON")
DATABASE = ".codegraph/codegraph.db"


def rows(repo, query):
    with closing(sqlite3.connect(repo.path / DATABASE)) as database:
        return database.execute(query).fetchall()


def test_it_holds_the_graph_and_stays_out_of_git_status(code):
    code.kb("export", "codegraph")
    edges = rows(
        code,
        "SELECT a.qualified_name, edges.kind, b.qualified_name, line FROM edges "
        "JOIN nodes a ON a.id = source JOIN nodes b ON b.id = target",
    )
    assert {
        ("shop/cart.py", "contains", "Cart", None),
        ("Cart", "contains", "Cart::total", None),
        ("Cart::total", "calls", "round_price", 14),
        ("Cart", "extends", "Priced", 8),
        ("shop/cart.py", "imports", "shop/base.py", 3),
    } <= set(edges)
    assert ("send", "calls") in rows(code, "SELECT name_tail, reference_kind FROM unresolved_refs")
    assert rows(code, "SELECT name FROM nodes_fts WHERE nodes_fts MATCH 'docstring:cents'") == [("round_price",)]
    assert rows(code, "PRAGMA foreign_key_check") == []
    code.kb("export", "codegraph", "--out", "odd [name].db")
    assert (code.path / "odd [name].db").exists()
    assert code.git("status", "--porcelain") == ""


def test_it_replaces_its_own_database_and_another_only_by_force(code):
    code.write({DATABASE: "precious"})
    assert "--force" in code.kb("export", "codegraph", status=2).err
    assert code.read(DATABASE) == "precious"
    code.kb("export", "codegraph", "--force")
    code.write({"shop/mail.py": None})
    assert json.loads(code.kb("export", "codegraph", "--json").out)["files"] == 3
    assert rows(code, "SELECT count() FROM files") == [(3,)]


def test_it_follows_no_link_and_replaces_no_folder(code, tmp_path):
    (code.path / ".codegraph").symlink_to(tmp_path)
    assert "link" in code.kb("export", "codegraph", "--force", status=2).err
    assert "not a file" in code.kb("export", "codegraph", "--force", "--out", "shop", status=2).err


@pytest.mark.skipif(not CODEGRAPH, reason="KB_TEST_CODEGRAPH does not name codegraph's executable")
def test_the_real_tool_queries_and_updates_it(code):
    def codegraph(*arguments):
        environment = os.environ | dict.fromkeys(OFFLINE, "1") | {"CODEGRAPH_TELEMETRY": "0"}
        return subprocess.check_output([CODEGRAPH, *arguments], cwd=code.path, env=environment, text=True)

    exported = json.loads(code.kb("export", "codegraph", "--json").out)
    status = json.loads(codegraph("status", "--json"))
    assert (status["nodeCount"], status["edgeCount"]) == (exported["nodes"], exported["edges"])
    assert not any(status["pendingChanges"].values())
    assert "round_price" in codegraph("query", "round")
    assert "send_receipt" in codegraph("callers", "total")
    assert "round_price" in codegraph("callees", "total")
    assert "send_receipt" in codegraph("impact", "round_price")
    assert code.git("status", "--porcelain") == ""
    code.write({"shop/cart.py": code.read("shop/cart.py") + "\n\ndef refund():\n    round_price(1)\n"})
    codegraph("sync")
    assert "refund" in codegraph("callers", "round_price")
    assert "send_receipt" in codegraph("callers", "total")
