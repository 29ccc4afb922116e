"""Times the MCP server's handshake and a warm search, as ratios within one run. Exits with 1 if a target is missed."""

import asyncio
import statistics
import sys
import time

from mcp import Client, StdioServerParameters

from benchmarks.corpus import Writer, write_documents
from benchmarks.ten_thousand import KB, ROUNDS, Bench, Row, report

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
    return "handshake", own, "an empty server", empty, HANDSHAKE_TARGET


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
    return name, own, "git grep", grep, SEARCH_TARGET


async def measure(bench: Bench, records: int) -> list[Row]:
    write_documents(bench.repository, records)
    bench.run("git", "init", "--quiet", "--initial-branch", "main")
    bench.commit()
    for command in (["scan"], ["approve", "--all"]):
        bench.run(KB, *command)
    # Packed, as in any clone. git grep is much slower on loose objects.
    bench.run("git", "gc", "--quiet")
    rows = [await handshakes(bench), await searches(bench, "warm search, before there are vectors", by_meaning=False)]
    bench.run(KB, "index")
    return [*rows, await searches(bench, "warm search", by_meaning=True)]


if __name__ == "__main__":
    sys.exit(report(lambda scratch, records: asyncio.run(measure(Bench(scratch), records)), __doc__, "kb mcp, on"))
