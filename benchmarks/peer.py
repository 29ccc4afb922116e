"""The tools that users might pick instead, and how to run them without their reporting home."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.bench import Bench
from benchmarks.installing import from_npm, from_pypi
from benchmarks.rows import Row, Unmeasured
from benchmarks.timing import Failed


class Peer(NamedTuple):
    install: Callable[[str, str, str], str]
    package: str
    version: str
    program: str


CODEGRAPH = Peer(from_npm, "@colbymchenry/codegraph", "1.6.1", "codegraph")
ADRKIT = Peer(from_npm, "@adrkit/cli", "0.13.0", "adrkit")
LOG4BRAINS = Peer(from_npm, "log4brains", "1.1.0", "log4brains")
GRAPHIFY = Peer(from_pypi, "graphifyy", "0.9.113", "graphify")
REPOWISE = Peer(from_pypi, "repowise", "0.59.0", "repowise")

# adrkit and graphify have no telemetry. That of log4brains is Next.js's.
_SWITCHES = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "NEXT_TELEMETRY_DISABLED": "1",
    "REPOWISE_OFFLINE": "1",
}


def without_telemetry(bench: Bench) -> Bench:
    """Nor any other variable of the user's: a peer that finds a model's key there would use it."""
    bench.environment = {"PATH": os.environ["PATH"], "HOME": bench.environment["HOME"], "LANG": "C.UTF-8", **_SWITCHES}
    return bench


def unless_it_fails(
    peer: Peer, compare: Callable[[str], Iterator[Row]], *, has_targets: bool = False
) -> Iterator[Row | Unmeasured]:
    """`compare` is given the peer's program."""
    try:
        yield from compare(peer.install(peer.package, peer.version, peer.program))
    except (Failed, OSError) as error:
        yield Unmeasured(f"beside {peer.program} {peer.version}", str(error), missed=has_targets)
