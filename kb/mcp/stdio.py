"""Serves one client on standard input and output."""

from typing import NoReturn

import anyio
from mcp.server.stdio import stdio_server

from kb.mcp.server import Handlers


def serve(handlers: Handlers) -> NoReturn:
    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await handlers.server.run(reading, writing, handlers.server.create_initialization_options())

    handlers.take_over_the_process()
    anyio.run(run)
    handlers.end_the_process()
