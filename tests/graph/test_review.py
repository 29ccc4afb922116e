"""The graph is reviewed like decisions are, edge by edge."""

import re
import sys

import pytest

from kb.sources.code.grammars import load_language
from tests.support.repos import Repo
from tests.support.shop import COMPOSE, EDGES, ORDERS_TO_DB, SHOP, STORAGE, WEB, WEB_TO_CACHE, WEB_TO_ORDERS, WITH_CACHE

WEB_FILE = "graph/service/web.yaml"
BY_HAND = "edges:\n  # Nothing in the code shows this one.\n  - kind: calls\n    to: tax-office\n"
WEB_TO_TAX = ("web", "calls", "tax-office")


def delete_edges(repo):
    repo.knowledge.commit({WEB_FILE: re.sub(r"(?m)^edges:\n(?:  .*\n)+", "", repo.knowledge.read(WEB_FILE))})


def changes(repo):
    return {change["id"]: change["change"] for change in repo.json("scan")["changes"]}


def test_the_graph_is_proposed_apart_from_decisions_and_read_only_once_approved(repo):
    repo.commit(SHOP)
    assert repo.json("scan")["branches"] == ["knowledge-proposal/decisions", "knowledge-proposal/graph"]
    assert (repo.edges(), repo.edges("--pending")) == (set(), EDGES)
    for topic in ("decisions", "graph"):
        repo.knowledge.git("merge", "--no-edit", f"knowledge-proposal/{topic}")
    assert repo.edges() == EDGES
    assert changes(repo) == {}


def test_the_same_commit_gives_the_same_bytes_from_any_folder_and_hash_seed(tmp_path, monkeypatch):
    one = Repo.create(tmp_path / "one")
    one.commit(SHOP)
    trees = set()
    for seed, repo in enumerate([one, one.clone("two")]):
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        repo.spawn("scan", "--offline").communicate()
        trees.add(repo.git("rev-parse", "knowledge-proposal/graph^{tree}"))
    assert len(trees) == 1


def test_a_commit_that_changes_no_fact_changes_no_file(shop):
    line = shop.json("graph", "db")["edges"][0]["evidence"][0]["line"]
    shop.commit(
        {
            "orders/storage.py": f"\n\n{STORAGE}",
            "compose.yaml": "\n\n" + COMPOSE.replace("postgres:17", "postgres:18"),
            "web/requirements.txt": "requests==2.32.0\nflask>=3.1\n",
            "web/more.py": 'import os, requests\n\nrequests.post(os.environ["ORDERS_URL"] + "/orders")\n',
        }
    )
    before = shop.refs()
    shop.kb("scan")
    assert shop.refs() == before
    graph = shop.json("graph", "db")
    assert graph["edges"][0]["evidence"][0]["line"] == line + 2
    assert not any(node["stale"] for node in graph["nodes"])


def test_credentials_enter_no_git_object(shop):
    assert "hunter2" not in shop.git("log", "--patch", "knowledge")
    evidence = [item for item in shop.json("graph", "db")["edges"][0]["evidence"] if item["path"] == "compose.yaml"]
    assert [(item["line"], "***" in item["text"]) for item in evidence] == [(9, True)]


def test_a_deleted_edge_stays_deleted_while_the_others_follow_the_code(shop):
    delete_edges(shop)
    assert changes(shop) == {}
    shop.commit({"web/app.py": "pass\n", "compose.yaml": re.sub(".*ORDERS_URL.*\n", "", WITH_CACHE)})
    shop.settle()
    shop.commit({"web/app.py": WEB, "compose.yaml": WITH_CACHE})
    shop.settle()
    assert shop.edges() == {ORDERS_TO_DB, WEB_TO_CACHE}


def test_an_edge_that_is_deleted_while_it_is_pending_stays_deleted(shop):
    shop.commit({"compose.yaml": WITH_CACHE})
    shop.kb("scan")
    shop.knowledge.git("switch", "--quiet", "knowledge-proposal/graph")
    less_the_cache = re.sub(r"(?m)^  - kind: uses\n    to: cache\n(?:    .*\n)+", "", shop.knowledge.read(WEB_FILE))
    shop.knowledge.commit({WEB_FILE: less_the_cache})
    shop.knowledge.git("switch", "--quiet", "knowledge")
    shop.settle()
    assert shop.edges() == EDGES
    assert changes(shop) == {}


def test_an_added_edge_stays_with_its_comment(shop):
    shop.knowledge.replace(WEB_FILE, "edges:\n", BY_HAND)
    shop.commit({"compose.yaml": WITH_CACHE})
    shop.settle()
    assert shop.edges() == {*EDGES, WEB_TO_CACHE, WEB_TO_TAX}
    assert BY_HAND in shop.knowledge.read(WEB_FILE)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (delete_edges, set()),
        (lambda repo: repo.knowledge.replace(WEB_FILE, "edges:\n", BY_HAND), {WEB_TO_ORDERS, WEB_TO_TAX}),
    ],
)
def test_a_persons_edge_and_a_pending_edge_of_one_service_merge(shop, edit, expected):
    shop.commit({"compose.yaml": WITH_CACHE})
    shop.kb("scan")
    edit(shop)
    shop.kb("approve", "--all")
    assert shop.edges() == {ORDERS_TO_DB, WEB_TO_CACHE, *expected}
    assert changes(shop) == {}


def test_an_edge_goes_only_with_its_last_evidence(shop):
    shop.commit({"compose.yaml": WITH_CACHE, "web/cache.py": 'import redis\n\nredis.from_url("redis://cache:6379")\n'})
    shop.settle()
    shop.replace("compose.yaml", "      CACHE_URL: redis://cache:6379\n", "")
    assert changes(shop) == {}
    shop.commit({"web/cache.py": None})
    assert [edge["stale"] for edge in shop.json("graph", "cache")["edges"]] == [True]
    shop.settle()
    assert shop.edges() == EDGES


def test_a_dismissed_node_takes_its_edges_with_it_until_it_is_restored(shop):
    shop.kb("dismiss", "datastore-db", "--reason", "only for local runs")
    assert (changes(shop), shop.edges()) == ({}, {WEB_TO_ORDERS})
    shop.kb("restore", "datastore-db")
    assert shop.edges() == EDGES


def test_a_pending_change_goes_when_its_cause_does(shop):
    shop.commit({"compose.yaml": WITH_CACHE})
    assert changes(shop) == {"datastore-cache": "new", "service-web": "changed"}
    shop.commit({"compose.yaml": COMPOSE})
    assert changes(shop) == {}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("compose.yaml", "services: [\n"),
        ("compose.yaml", "{% for name in names %}\n" + COMPOSE),
        ("web/app.py", b"\x00\x01\x02" * 99),
        ("web/app.py", WEB + "#" * 3_000_000),
        ("web/requirements.txt", b"\x00\x01\x02" * 99),
        ("orders/schema.sql", b"\x00\x01\x02" * 99),
    ],
    ids=["syntax", "template", "binary", "huge", "manifest", "sql"],
)
def test_what_cannot_be_read_is_named_and_removes_nothing(shop, path, content):
    before = [shop.json("graph", name) for name in ("web", "orders", "refunds")]
    shop.commit({path: content})
    assert path in shop.kb("scan").err
    shop.kb("approve", "--all")
    for old, new in zip(before, (shop.json("graph", name) for name in ("web", "orders", "refunds")), strict=True):
        assert [(n["name"], n["endpoints"], n["dependencies"]) for n in new["nodes"]] == [
            (n["name"], n["endpoints"], n["dependencies"]) for n in old["nodes"]
        ]
    assert shop.edges() == EDGES


def test_a_missing_parser_is_named_and_removes_nothing(shop, monkeypatch):
    shop.commit({"web/app.py": f"\n{WEB}"})
    with monkeypatch.context() as missing:
        missing.setitem(sys.modules, "tree_sitter_python", None)
        load_language.cache_clear()
        assert "parser for python is not installed" in shop.kb("scan").err
    assert shop.pending() == {}
    assert shop.kb("scan").err == ""


def test_links_submodules_and_excluded_files_are_not_read(shop, tmp_path):
    (tmp_path / "outside.yaml").write_text(WITH_CACHE)
    (shop.path / "compose.override.yaml").symlink_to(tmp_path / "outside.yaml")
    shop.kb("config", "exclude", "old/")
    shop.commit({"old/compose.yaml": WITH_CACHE})
    shop.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    shop.git("commit", "--quiet", "--message", "Add a submodule")
    assert changes(shop) == {}


def test_names_that_differ_in_case_get_files_that_do_not(shop):
    shop.commit({"compose.yaml": COMPOSE + "  Cache:\n    image: redis:7\n  cache:\n    image: redis:7\n"})
    shop.settle()
    files = [record["file"] for record in shop.json("list", "--kind", "datastore")["results"]]
    assert len({file.lower() for file in files}) == len(files) > 1


def test_a_broken_node_is_named_and_the_rest_is_served(shop):
    shop.knowledge.replace(WEB_FILE, "kind: calls", "kind: phones")
    shop.commit({"compose.yaml": WITH_CACHE})
    assert "service-web" not in changes(shop)
    assert [problem["file"] for problem in shop.json("graph")["problems"]] == [WEB_FILE]
    assert shop.edges() == {ORDERS_TO_DB}
    shop.kb("validate", status=1)


def test_reformatting_the_evidence_changes_no_file(shop):
    reformatted = (
        WEB.replace('"', "'")
        .replace("return requests", "reply = requests")
        .replace("/orders')", "/orders', timeout=3)")
    )
    shop.commit({"web/app.py": reformatted, "compose.yaml": COMPOSE.replace(":8000", ":9000")})
    assert changes(shop) == {}
    assert [item["line"] for item in shop.json("graph", "web")["edges"][0]["evidence"]] == [15, 5]


def test_a_deleted_edge_can_be_restored(shop):
    delete_edges(shop)
    shop.kb("restore", "service-web")
    assert changes(shop) == {"service-web": "changed"}
    assert shop.edges("--pending") == EDGES


@pytest.mark.parametrize(("old", "new"), [("  web:", "  front:"), ("orders:", "sales:")], ids=["source", "target"])
def test_a_deleted_edge_stays_deleted_when_a_service_is_renamed(shop, old, new):
    delete_edges(shop)
    shop.replace("compose.yaml", old, new)
    shop.settle()
    assert changes(shop) == {}
    assert len(shop.edges()) == 1
    assert [record["id"] for record in shop.json("list", "--kind", "service")["results"]].count("service-web") == 1
    assert len(shop.json("graph")["nodes"]) == 3


def test_a_dismissed_table_stays_dismissed_when_its_folder_moves(shop):
    shop.kb("dismiss", "entity-orders-refunds")
    shop.git("mv", "orders", "sales")
    shop.replace("compose.yaml", "./orders", "./sales")
    shop.settle()
    assert [node["name"] for node in shop.json("graph", "--kind", "entity")["nodes"]] == ["sales/orders"]


def test_an_edge_that_is_listed_twice_is_refused(shop):
    shop.knowledge.replace(WEB_FILE, "edges:\n", "edges:\n  - {kind: calls, to: orders}\n")
    assert "`calls orders` is listed twice" in shop.kb("validate", status=1).out


@pytest.mark.parametrize(("mode", "path"), [("120000", "web/app.py"), ("160000", "web")], ids=["link", "submodule"])
def test_code_that_becomes_a_link_or_a_submodule_is_named_and_removes_nothing(shop, mode, path):
    shop.git("rm", "--quiet", "-r", "--cached", path)
    shop.git("update-index", "--add", "--cacheinfo", f"{mode},{shop.git('rev-parse', 'HEAD:web/Dockerfile')},{path}")
    shop.git("commit", "--quiet", "--message", "Move it out")
    assert f"{path}: it is now a link or a submodule" in shop.kb("scan").err
    assert shop.pending() == {}


def test_a_broken_env_file_is_named_and_removes_nothing(shop):
    indirect = COMPOSE.replace("postgresql://shop:hunter2@db/orders", "${DATABASE}")
    shop.commit({"compose.yaml": indirect, ".env": 'DATABASE="postgresql://db/orders"\n'})
    shop.settle()
    shop.commit({".env": 'DATABASE "postgresql://db/orders\n'})
    assert ".env:1: " in shop.kb("scan").err
    assert shop.pending() == {}
