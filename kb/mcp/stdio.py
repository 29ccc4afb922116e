"""Serves one client on standard input and output."""

import os
import signal
from typing import NoReturn

import anyio
from mcp.server.stdio import stdio_server

from kb.mcp.server import Handlers


def serve(handlers: Handlers) -> NoReturn:
    def end(*_: object) -> NoReturn:
        """At once, since Python would wait for a thread that is still indexing. Every write to a cache is atomic."""
        handlers.close()
        os._exit(0)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await handlers.server.run(reading, writing, handlers.server.create_initialization_options())

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)
    anyio.run(run)
    end()
