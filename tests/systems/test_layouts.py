import os
import subprocess
import sys
from pathlib import Path

from tests.systems.reading import Read

DEPLOYMENT = """
    services:
      web:
        build: {context: ., dockerfile: src/storefront/Dockerfile}
        environment: {STOCK_URL: "http://stock"}
      stock: {build: src/stock}
      db: {image: postgres}
"""
REPOSITORIES = {
    "storefront": {
        "Dockerfile": 'FROM node\nCMD ["node"]',
        "package.json": "{}",
        "a.js": "fetch('https://api.pay.io')",
    },
    "stock": {"Dockerfile": "FROM python\nEXPOSE 80", "a.py": "connect('postgres://db/stock')"},
}
EDGES = {("web", "stock"), ("web", "api.pay.io"), ("stock", "db")}


def placed(prefix):
    return {f"{prefix}{name}/{path}": text for name, files in REPOSITORIES.items() for path, text in files.items()}


MONOREPO = {"compose.yaml": DEPLOYMENT} | placed("src/")


def test_sibling_repositories_give_the_graph_of_their_monorepo():
    siblings = Read({"deploy/compose.yaml": DEPLOYMENT} | placed(""))
    assert siblings.pairs == Read(MONOREPO).pairs == EDGES
    assert siblings.nodes["web"].folder == "storefront"


def test_repositories_that_are_read_apart_can_be_joined_by_name():
    deployed = Read({"compose.yaml": DEPLOYMENT, "package.json": "{}"})
    named = {name: node.name for node in deployed.graph.nodes for name in (node.name, *node.aliases)}
    pairs = set(deployed.pairs)
    for repository, files in REPOSITORIES.items():
        read = Read(files)
        assert read.nodes["."].folder == "."
        pairs |= {(named[repository], named.get(target, target)) for _, target in read.pairs}
    assert pairs == EDGES
    assert not any(node.folder for node in deployed.graph.nodes)


def test_a_library_with_a_sample_has_no_nodes():
    files = {"pyproject.toml": 'name = "kit"', "kit/a.py": "get('https://api.pay.io')"}
    assert Read(files | {"examples/compose.yaml": DEPLOYMENT}).nodes == {}


def test_commands_that_share_an_image_keep_their_own_code():
    read = Read(
        {
            "compose.yaml": "services: {web: {build: .}, stock: {build: .}, db: {image: mysql}}",
            "go.mod": "module acme/shop",
            "Dockerfile": "FROM golang",
            "cmd/web/main.go": "package main",
            "cmd/stock/main.go": "package main",
            "internal/stock/db.go": 'package stock\nvar dsn = "root@tcp(db:3306)/stock"',
        }
    )
    assert read.pairs == {("stock", "db")}


def test_blank_lines_and_new_versions_change_nothing():
    before = MONOREPO | {"compose.override.yaml": "services:\n  cache:\n    image: redis:7\n"}
    after = {path: "\n\n" + text.replace("redis:7", "redis:8") for path, text in before.items()}
    assert Read(after).graph == Read(before).graph


def test_the_hash_seed_changes_nothing():
    script = "from tests.systems.test_layouts import *; print(Read(MONOREPO).graph)"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
