"""Times search and scan on generated records, as ratios within one run. Exits with 1 if a target is missed."""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import kb
from benchmarks.corpus import write_documents

KB = str(Path(sys.executable).with_name("kb"))
QUESTION = "why do we retry a payment refund after the gateway timeout?"
ROUNDS = 21
RESCANS = 5

# What was timed and its seconds, the same for its baseline, and the target for their ratio.
Row = tuple[str, float, str, float, float]


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.repository = scratch / "repository"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "KB_", "XDG_"))}
        inherited.pop("CI", None)
        self.environment = inherited | {"HOME": str(scratch)}
        (scratch / ".gitconfig").write_text("[user]\nname = Benchmark\nemail = benchmark@example.org\n[gc]\nauto = 0\n")

    def run(self, *command: str) -> str:
        return subprocess.check_output(command, cwd=self.repository, env=self.environment, text=True)

    def seconds(self, *command: str) -> float:
        started = time.perf_counter()
        self.run(*command)
        return time.perf_counter() - started

    def commit(self) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message", "Decide")

    def rescan_seconds(self, document: Path) -> float:
        document.write_text(document.read_text("utf-8").replace("Accepted", "Deprecated"), "utf-8")
        self.commit()
        seconds = self.seconds(KB, "scan")
        assert len(json.loads(self.run(KB, "approve", "--all", "--json"))["approved"]) == 1
        return seconds

    def search_seconds(self) -> list[float]:
        """Each run is a new process. The commands take turns, so that a busy moment slows them all alike."""
        answer = json.loads(self.run(KB, "search", "--json", QUESTION))
        assert answer["results"] and not answer["notes"], answer["notes"]
        commands = [(sys.executable, "-c", "pass"), (KB, "search", "--lexical", QUESTION), (KB, "search", QUESTION)]
        rounds = [[self.seconds(*command) for command in commands] for _ in range(ROUNDS)]
        return [statistics.median(column) for column in zip(*rounds, strict=True)]


def measure(scratch: Path, records: int) -> list[Row]:
    bench = Bench(scratch)
    documents = write_documents(bench.repository, records)
    bench.run("git", "init", "--quiet", "--initial-branch", "main")
    bench.commit()
    first_scan = bench.seconds(KB, "scan")
    bench.run(KB, "approve", "--all")
    assert len(json.loads(bench.run(KB, "list", "--json"))["results"]) == records
    rescan = statistics.median(bench.rescan_seconds(document) for document in documents[:RESCANS])
    bench.run(KB, "index")
    bare, lexical, full = bench.search_seconds()
    return [
        ("kb search --lexical", lexical, "a bare interpreter", bare, 8),
        ("kb search", full, "a bare interpreter", bare, 35),
        ("rescan, one document changed", rescan, "the first scan", first_scan, 0.1),
    ]


def report(measure: Callable[[Path, int], list[Row]], description: str | None, heading: str) -> int:
    """Measures in a scratch folder and prints the table. Gives the exit status."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--records", type=int, default=10_000)
    records = parser.parse_args().records
    # Installing a wheel compiles it. A checkout may never have been compiled, which no user would see.
    compileall.compile_dir(Path(kb.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(Path(scratch), records)
    print(f"| {heading} {records:,} records | Time | Against | Ratio | Target |\n|---|---|---|---|---|")
    for name, seconds, baseline, baseline_seconds, target in rows:
        against = f"{baseline}, {baseline_seconds:.3f} s"
        print(f"| {name} | {seconds:.3f} s | {against} | {seconds / baseline_seconds:.3g} | {target} |")
    return int(any(seconds / baseline > target for _, seconds, _, baseline, target in rows))


if __name__ == "__main__":
    sys.exit(report(measure, __doc__, "On"))
