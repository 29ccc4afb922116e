"""The server, installed or in this process, and the SDK's real client without the `await`."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kb.mcp.server import Handlers

PROGRAM = str(Path(sys.executable).with_name("kb"))


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def ask(self, method, *arguments, **options):
        return self._portal.call(partial(getattr(self._client, method), *arguments, **options))

    def call(self, tool, **arguments):
        """The client checks the reply against the tool's output schema."""
        result = self.ask("call_tool", tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content | {"text": result.content[0].text}

    def ids(self, tool, section=None, **arguments):
        return [item["id"] for item in self.call(tool, **arguments)["items"] if section in (None, item["section"])]

    def pages(self, tool, **arguments):
        reply = {"next_cursor": ""}
        while reply["next_cursor"] is not None:
            yield (reply := self.call(tool, cursor=reply["next_cursor"], **arguments))

    def error(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error, result
        return result.content[0].text


@contextmanager
def connected(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Agent(portal, client)


@contextmanager
def in_this_process(folder, *, allow_propose=False):
    """For what the tools answer. Starting a server takes far longer than most calls."""
    with closing(Handlers(folder, allow_propose=allow_propose)) as handlers, connected(handlers.server) as agent:
        yield agent


def over_stdio(folder, *arguments, **options):
    parameters = StdioServerParameters(command=PROGRAM, args=["mcp", *arguments], cwd=folder, env=dict(os.environ))
    return connected(parameters, **options)


@contextmanager
def listening(folder, *arguments):
    """Gives the process and its address."""
    command = [PROGRAM, "mcp", "--port", "0", *arguments]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stderr.readline().removeprefix("Serving ").strip()
        finally:
            server.terminate()
            server.communicate()
