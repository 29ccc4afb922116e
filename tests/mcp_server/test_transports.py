"""Each way of reaching the server, and who is kept out."""

import json
import os
import subprocess
from urllib.parse import urljoin

import httpx2
import pytest
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from tests.support.agents import PROGRAM, connected, listening, over_stdio
from tests.support.published import npm_program

SERVICES = ["orders", "web", "db"]
TOKEN = "a-token-for-this-test"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_stdio(shop, mode):
    with over_stdio(shop.path / "web", mode=mode) as agent:
        assert agent.ids("list_services") == SERVICES


@pytest.mark.parametrize(("transport", "modes"), [("http", ["auto", "legacy"]), ("sse", ["legacy"])])
def test_over_http_clients_are_served_and_a_foreign_host_or_origin_is_refused(shop, transport, modes):
    with listening(shop.path, "--transport", transport) as (server, url), httpx2.Client(trust_env=False) as client:
        assert url.startswith("http://127.0.0.1:")
        for mode in modes:
            with connected(sse_client(url) if transport == "sse" else url, mode=mode) as agent:
                assert agent.ids("list_services") == SERVICES
        for route in (urljoin(url, path) for path in ("/mcp", "/sse", "/messages/")):
            assert client.get(route, headers={"Host": "rebound.example"}).status_code == 421
            for origin in ("https://site.example", "http://localhost.site.example", "null"):
                assert client.get(route, headers={"Origin": origin}).status_code == 403
    assert server.returncode == 0


def test_a_token_is_asked_for_once_it_is_set(shop, monkeypatch):
    monkeypatch.setenv("KB_MCP_TOKEN", TOKEN)
    with listening(shop.path, "--transport", "http") as (_, url), httpx2.Client(trust_env=False) as client:
        for route in (url, url.replace("/mcp", "/sse")):
            for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": TOKEN}):
                assert client.get(route, headers=headers).status_code == 401
        bearer = httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=60)
        with connected(streamable_http_client(url, http_client=bearer)) as agent:
            assert agent.ids("list_services") == SERVICES


@pytest.mark.parametrize("token", ["", "short"])
def test_it_will_not_start_on_another_address_without_a_token(shop, token):
    command = [PROGRAM, "mcp", "--transport", "sse", "--host", "0.0.0.0", "--port", "0"]
    environment = os.environ | {"KB_MCP_TOKEN": token}
    done = subprocess.run(command, cwd=shop.path, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Set KB_MCP_TOKEN" in done.stderr) == (2, True)


def test_the_inspector_calls_a_tool(shop):
    inspector = npm_program("@modelcontextprotocol/inspector", "2.12.0", "mcp-inspector")
    call = ["--method", "tools/call", "--tool-name", "search_knowledge", "--tool-arg", "query=mail", "top_k=1"]
    printed = subprocess.check_output([inspector, "--cli", PROGRAM, "mcp", *call], cwd=shop.path, timeout=300)
    assert [item["title"] for item in json.loads(printed)["structuredContent"]["items"]] == [
        "ADR-3: Send mail through a queue"
    ]
