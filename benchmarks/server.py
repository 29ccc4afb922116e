"""The MCP server's handshake and a warm search, through the SDK's client over stdio."""

import asyncio
import statistics
import sys
import time
from collections.abc import Iterator

from mcp import Client, StdioServerParameters

from benchmarks.bench import KB, Bench
from benchmarks.corpus import Writer
from benchmarks.rows import Row
from benchmarks.session import Session
from benchmarks.timing import ROUNDS

EMPTY_SERVER = "from mcp.server import MCPServer; MCPServer('empty').run()"
HANDSHAKE_TARGET = 1.3
SEARCH_TARGET = 0.2


def server(bench: Bench, command: str, *arguments: str) -> Client:
    return Client(
        StdioServerParameters(command=command, args=list(arguments), cwd=bench.repository, env=bench.environment)
    )


async def handshake_seconds(client: Client) -> float:
    """From starting the process to having its list of tools."""
    started = time.perf_counter()
    async with client:
        await client.list_tools()
        return time.perf_counter() - started


async def handshakes(bench: Bench) -> Row:
    commands = [(KB, "mcp"), (sys.executable, "-c", EMPTY_SERVER)]
    rounds = [[await handshake_seconds(server(bench, *command)) for command in commands] for _ in range(ROUNDS)]
    own, empty = map(statistics.median, zip(*rounds, strict=True))
    return Row("kb mcp: handshake", own, "an empty server", empty, HANDSHAKE_TARGET)


async def searches(bench: Bench, name: str, *, by_meaning: bool) -> Row:
    """Each question is new. git grep gets one word of it, and only lists the files, which is its quickest."""
    writer, rounds = Writer(), []
    async with server(bench, KB, "mcp") as client:
        for _ in range(ROUNDS + 1):
            question = f"why do we retry a refund after {writer.words(4)}"
            started = time.perf_counter()
            reply = (await client.call_tool("search_knowledge", {"query": question})).structured_content
            seconds = time.perf_counter() - started
            assert reply["items"] and by_meaning != bool(reply["notes"]), reply
            rounds.append((seconds, bench.seconds("git", "grep", "-l", "-i", "-F", "refund", "knowledge")))
    own, grep = map(statistics.median, zip(*rounds[1:], strict=True))
    return Row(f"kb mcp: {name}", own, "git grep", grep, SEARCH_TARGET)


def measure(session: Session) -> Iterator[Row]:
    bench = session.decided.bench
    yield asyncio.run(handshakes(bench))
    yield asyncio.run(searches(bench, "warm search, before there are vectors", by_meaning=False))


def measure_with_vectors(session: Session) -> Iterator[Row]:
    yield asyncio.run(searches(session.embedded, "warm search", by_meaning=True))
