"""The server stays fresh, and outlives whatever goes wrong."""

import json
import os
import select
import shutil
import subprocess
from pathlib import Path

import pytest

from kb.base.files import replace_file
from tests.support.agents import PROGRAM, in_this_process, over_stdio
from tests.support.embedding_server import EmbeddingServer
from tests.support.repos import Repo
from tests.support.samples import CACHE, CACHE_TEXT, POSTGRES, QUEUE
from tests.watch.waiting import until

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def test_a_fresh_clone_works_and_a_fetch_shows_in_the_very_next_reply(shop):
    clone = shop.clone("clone")
    with in_this_process(clone.path) as agent:
        assert agent.ids("search_knowledge", query="mail") == [shop.id(QUEUE)]
        shop.commit({CACHE: CACHE_TEXT})
        shop.settle()
        shop.kb("dismiss", "ADR-3")
        clone.git("fetch", "--quiet")
        reply = agent.call("search_knowledge", query="mail or pricing")
        assert [item["id"] for item in reply["items"]] == [shop.id(CACHE)]
        assert shop.git("rev-parse", "knowledge").startswith(reply["commits"]["knowledge"])


def test_code_comes_from_the_caller_s_checkout_and_the_reply_says_which(shop, agent, tmp_path):
    nested = Repo(shop.path / ".agents/task")
    shop.git("worktree", "add", "--quiet", str(nested.path))
    head = nested.commit({"orders/refunds.py": "def issue_refund():\n    pass\n"})
    here = agent.call("code_search", query="issue_refund")
    assert "issue_refund" not in here["text"]
    assert here["commits"]["checkout"] == f"repo at {shop.git('rev-parse', 'HEAD')[:10]}"
    there = agent.call("code_search", query="issue_refund", checkout=".agents/task")
    assert there["items"][0]["id"] == "orders/refunds.py:issue_refund"
    assert there["commits"]["checkout"] == f"task at {head[:10]}"
    by_path = agent.call("why", target=str(nested.path / "orders/refunds.py"))
    assert (by_path["commits"], by_path["items"][0]["id"]) == (there["commits"], shop.id(POSTGRES))
    other = Repo.create(tmp_path / "other")
    assert "not a worktree" in agent.error("code_search", query="x", checkout=str(other.path))


def test_bad_calls_are_errors_that_say_what_to_do(shop, agent):
    assert f"Did you mean {shop.id(POSTGRES)}?" in agent.error("read_record", id="use-postgres-for-order")
    assert "Did you mean orders?" in agent.error("graph_query", service_id="order")
    assert "Did you mean orders?" in agent.error("search_knowledge", query="orders", service_id="order")
    assert "`target` holds a NUL" in agent.error("why", target="a\0b")
    assert "`files` holds a NUL" in agent.error("check_change", files=[{"path": "a\0b", "content": ""}])
    assert agent.ids("check_change", files=[{"path": "a.bin", "content": "a\0b"}]) == []
    assert "missing required field `query`" in agent.error("search_knowledge")
    assert "The arguments are: query, top_k," in agent.error("search_knowledge", query="x", limit=3)
    assert "top_k" in agent.error("code_search", query="x", top_k=0)
    assert "Ask again" in agent.error("list_services", cursor="nonsense")
    assert "list_services" in agent.error("list_service")
    assert "Raise max_tokens" in agent.error("list_services", max_tokens=40)
    assert agent.ids("code_search", query="save", service_id=None, top_k="1") == ["orders/storage.py:save"]


def test_hints_name_tools_and_leave_quoted_commands_alone(shop, agent):
    assert "list_services shows" in agent.error("graph_query", service_id="zzz")
    assert "graph_query with service_id orders" in agent.error("read_record", id="service-orders")
    assert "Search without service_id" in agent.error("code_search", query="save", service_id="db")
    assert "Give some words" in agent.error("search_knowledge", query=" ")
    shop.kb("dismiss", "ADR-3", "--reason", "We pass --service now")
    assert "We pass --service now.\nOnly a person" in agent.error("read_record", id="ADR-3")


def test_a_proposal_says_what_was_in_the_way(repo):
    repo.commit({".knowledge/notes.txt": "Ours"})
    repo.kb("init")
    with in_this_process(repo.path, allow_propose=True) as agent:
        (note,) = agent.call("propose_decision", title="Use SQLite", decision="We do.", why="It is small.")["notes"]
    assert "is not kb's" in note


def test_vectors_that_an_answer_lacked_are_filled_in(shop, agent, monkeypatch, request):
    request.addfinalizer((server := EmbeddingServer()).stop)
    monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "small")
    shop.kb("new", "Name it walrus")
    assert "No vectors yet for 4 records" in agent.call("search_knowledge", query="orders")["text"]
    until(lambda: any("walrus" in text for text in server.texts()))


def test_a_broken_record_is_named_and_the_rest_is_served(shop, agent):
    record = shop.record(QUEUE)
    shop.edit_record(QUEUE, "status: accepted", "status: agreed")
    assert f"{record['file']}:6" in agent.error("read_record", id=record["id"])
    reply = agent.call("search_knowledge", query="orders")
    assert reply["items"] and f"{record['file']}:6" in reply["text"]
    shop.edit_record(POSTGRES, "status: accepted", "status: agreed")
    assert agent.ids("check_change", "not checked", max_tokens=400) == ["a broken record"]


def test_damaged_caches_are_mended(shop, agent):
    arguments = {"feature_description": "save orders"}
    before = agent.call("get_architecture_context", **arguments)
    for file in filter(Path.is_file, list((shop.path / ".git/kb").rglob("*"))):
        replace_file(file, b"damage" * 20)
    assert agent.call("get_architecture_context", **arguments) == before
    shutil.rmtree(shop.path / ".git/kb")
    (shop.path / ".git/kb").write_text("in the way")
    assert "kb may write" in agent.error("search_knowledge", query="orders")


def test_outside_a_repository_it_says_so_and_works_once_there_is_one(tmp_path):
    (folder := tmp_path / "plain").mkdir()
    with over_stdio(folder) as agent:
        assert "kb -C DIR mcp" in agent.error("list_services")
        Repo(folder).git("init", "--quiet")
        Repo(folder).commit({"a.py": "def greet():\n    pass\n"})
        assert "kb scan" in agent.error("search_knowledge", query="greet")
        assert agent.ids("code_search", query="greet") == ["a.py:greet"]


@pytest.fixture
def with_git(shop, tmp_path):
    """Starts a server whose git is a script, and sends it a call for a record's history."""
    started = []

    def start(script):
        (fake := tmp_path / "bin/git").parent.mkdir()
        fake.write_text(f"#!/bin/sh\n{script}\n")
        fake.chmod(0o755)
        environment = os.environ | {"PATH": f"{fake.parent}{os.pathsep}{os.environ['PATH']}"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(server := subprocess.Popen([PROGRAM, "mcp"], cwd=shop.path, env=environment, **pipes))
        send(server, id=1, method="initialize", params=HELLO)
        assert json.loads(server.stdout.readline())["id"] == 1
        send(server, method="notifications/initialized")
        send(server, id=2, method="tools/call", params={"name": "read_record", "arguments": {"id": "ADR-2"}})
        return server

    yield start
    for server in started:
        with server:
            server.kill()


def send(server, **message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def test_a_git_that_reads_its_input_and_prints_noise_never_reaches_the_protocol(with_git):
    server = with_git("cat >/dev/null; echo noise; echo noise >&2")
    send(server, id=3, method="ping")
    replies = {reply["id"]: reply["result"] for reply in (json.loads(server.stdout.readline()) for _ in range(2))}
    assert (replies[3], replies[2]["isError"]) == ({}, True)
    assert "git" in replies[2]["content"][0]["text"]
    assert server.communicate(timeout=60)[0] == ""


def test_closing_the_input_ends_the_server_and_its_children(with_git, tmp_path):
    os.mkfifo(alive := tmp_path / "alive")
    server = with_git(f"exec sleep 600 >{alive}")
    with alive.open() as held_by_the_child:
        server.communicate(timeout=60)
        assert select.select([held_by_the_child], [], [], 30)[0], "the child lives on"
        assert (server.returncode, held_by_the_child.read()) == (0, "")


def test_the_handshake_loads_nothing_that_reads_the_repository(tmp_path):
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO})
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        [PROGRAM, "mcp"], cwd=tmp_path, env=environment, input=f"{hello}\n", capture_output=True, text=True
    )
    loaded = {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}
    assert "mcp.server" in loaded
    assert not loaded & {"pygit2", "tantivy", "numpy", "tree_sitter", "yaml"}
