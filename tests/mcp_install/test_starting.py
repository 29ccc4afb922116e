"""The entry that was written starts the server, from the folder and with the PATH that its client would give it."""

import asyncio
import os
import re
import shutil
import sys
import sysconfig

import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.mcp_install.settings import PROJECT_FILES, USER_FILES, install, servers
from tests.support.samples import POSTGRES


def start(entry, workspace, folder, path):
    """The names of the tools, and what the server knows of the workspace."""
    arguments = [argument.replace("${workspaceFolder}", str(workspace)) for argument in entry["args"]]
    server = StdioServerParameters(command=entry["command"], args=arguments, cwd=folder, env={"PATH": path})

    async def ask():
        async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            tools = await session.list_tools()
            reply = await session.call_tool("search_knowledge", {"query": "PostgreSQL"})
            return {tool.name for tool in tools.tools}, reply.content[0].text

    return asyncio.run(asyncio.wait_for(ask(), 120))


def short_path():
    return os.path.split(shutil.which("git"))[0]


@pytest.mark.parametrize(("client", "file"), PROJECT_FILES.items())
def test_the_projects_entry_serves_the_project(approved, home, client, file):
    install(approved, client)
    folder = home if client in ("cursor", "vscode") else approved.path / "services"
    path = os.pathsep.join([sysconfig.get_path("scripts"), short_path()])
    tools, reply = start(servers(client, approved.read(file))["kb"], approved.path, folder, path)
    assert POSTGRES in reply
    assert "propose_decision" not in tools


@pytest.mark.parametrize(("client", "file"), USER_FILES.items())
def test_the_users_entry_needs_no_kb_on_the_path_and_has_the_tools_of_the_passage(approved, home, client, file):
    install(approved, client, "--user", "--allow-propose")
    folder = home if client == "cursor" else approved.path
    tools, reply = start(servers(client, (home / file).read_text())["kb"], approved.path, folder, short_path())
    assert POSTGRES in reply
    named = set(re.findall(r"`([a-z_]+)`", install(approved, "--agents-md", "--allow-propose").out)) - {"kb"}
    assert "propose_decision" in named and named <= tools


def test_without_its_script_kb_runs_as_a_module_that_the_repository_cannot_replace(approved, home, monkeypatch):
    approved.write({"kb/__init__.py": "raise SystemExit"})
    with monkeypatch.context() as patched:
        patched.setattr(sysconfig, "get_path", lambda name: str(home))
        install(approved, "claude", "--user")
    entry = servers("claude", (home / ".claude.json").read_text())["kb"]
    assert entry["command"] == sys.executable
    assert POSTGRES in start(entry, approved.path, approved.path, short_path())[1]
