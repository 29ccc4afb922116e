"""Times the symbol index on a package, as ratios within one run. Exits with 1 if a target is missed."""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import kb
from kb.sources.code.grammars import language_of, parse

KB = str(Path(sys.executable).with_name("kb"))
COLD_ROUNDS = 3
WARM_ROUNDS = 5
SCALE = 10
CODEGRAPH_OFFLINE = {"CODEGRAPH_TELEMETRY": "0"} | dict.fromkeys(
    ("DO_NOT_TRACK", "CODEGRAPH_NO_UPDATE_CHECK", "CODEGRAPH_NO_DOWNLOAD", "CODEGRAPH_NO_DAEMON"), "1"
)


class Cost(NamedTuple):
    seconds: float
    # Of the largest process.
    mebibytes: float


class Row(NamedTuple):
    name: str
    value: float
    baseline: str
    baseline_value: float
    target: float | None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.value / self.baseline_value


class Tool:
    """A program, with a repository of its own that holds copies of the package."""

    def __init__(self, folder: Path, package: Path, copies: int = 1) -> None:
        self.folder = folder
        for copy in range(copies):
            shutil.copytree(package, folder / f"copy{copy}" / package.name, ignore=shutil.ignore_patterns("*.pyc"))
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "KB_", "XDG_"))}
        self.environment = inherited | CODEGRAPH_OFFLINE | {"HOME": str(folder.parent)}
        self.cost("git", "init", "--quiet")
        self.cost("git", "add", "--all")
        self.cost("git", "-c", "user.name=Benchmark", "-c", "user.email=b@example.org", "commit", "-qm", "Add code")

    def cost(self, *command: str) -> Cost:
        started = time.perf_counter()
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, stdin=quiet, stdout=quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(command)} failed")
        return Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    def cold(self, cache: str, *command: str) -> Cost:
        shutil.rmtree(self.folder / cache, ignore_errors=True)
        return self.cost(*command)

    def after_change(self, *command: str) -> Cost:
        """The largest Python file gains a function and a call, and all its lines move."""
        file = max(self.folder.rglob("*.py"), key=lambda path: path.stat().st_size)
        name = f"added_{file.stat().st_size}"
        file.write_bytes(b"\n" + file.read_bytes() + f"\n\ndef {name}():\n    return {name}()\n".encode())
        return self.cost(*command)


def in_turns(rounds: int, *trials: Callable[[], Cost]) -> list[Cost]:
    """Medians. The trials take turns, so that a busy moment slows them all alike."""
    results = zip(*([trial() for trial in trials] for _ in range(rounds)), strict=True)
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in results]


def bare_parse(package: Path) -> Cost:
    sources = [(grammar, path.read_bytes()) for path in package.rglob("*.*") if (grammar := language_of(path.name))]
    started = time.perf_counter()
    for grammar, source in sources:
        parse(grammar, source)
    return Cost(time.perf_counter() - started, 0)


def measure(scratch: Path, package: Path, codegraph: str | None, name: str) -> list[Row]:
    index = (KB, "index", "--only", "symbols")
    ours, large = Tool(scratch / "kb", package), Tool(scratch / "large", package, SCALE)
    cold = [lambda: ours.cold(".git/kb", *index)]
    update = [lambda: ours.after_change(*index)]
    callers = [lambda: ours.cost(KB, "callers", name)]
    if codegraph:
        theirs = Tool(scratch / "codegraph", package)
        cold.append(lambda: theirs.cold(".codegraph", codegraph, "init"))
        update.append(lambda: theirs.after_change(codegraph, "sync"))
        callers.append(lambda: theirs.cost(codegraph, "callers", name))
    *colds, parsing = in_turns(COLD_ROUNDS, *cold, lambda: bare_parse(package))
    updates, lookups = in_turns(WARM_ROUNDS, *update), in_turns(2 * WARM_ROUNDS, *callers)
    answer = subprocess.check_output([KB, "callers", name, "--json"], cwd=ours.folder, env=ours.environment)
    assert json.loads(answer)["edges"], f"nothing calls {name}"
    rows = [
        Row("cold index", colds[0].seconds, "a bare parse on one core", parsing.seconds, None),
        Row(f"cold index, {SCALE} copies", large.cost(*index).seconds, "one copy", colds[0].seconds, 12),
        Row("update, one file changed", updates[0].seconds, "the cold index", colds[0].seconds, None),
    ]
    if codegraph:
        rows += [
            Row("cold index", colds[0].seconds, "codegraph init", colds[1].seconds, 0.4),
            Row("cold index, memory", colds[0].mebibytes, "codegraph init", colds[1].mebibytes, 0.6, "MiB"),
            Row("update, one file changed", updates[0].seconds, "codegraph sync", updates[1].seconds, 0.4),
            Row("kb callers", lookups[0].seconds, "codegraph callers", lookups[1].seconds, 1),
        ]
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--package", type=Path, required=True, help="the folder of a Python package")
    parser.add_argument("--codegraph", type=os.path.abspath, help="the codegraph executable, to compare with")
    parser.add_argument("--name", default="execute", help="a function of the package, whose callers are asked for")
    options = parser.parse_args()
    # Installing a wheel compiles it. A checkout may never have been compiled, which no user would see.
    compileall.compile_dir(Path(kb.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(Path(scratch), options.package.resolve(), options.codegraph, options.name)
    print(f"| On {options.package.name} | kb | Against | Ratio | Target |\n|---|---|---|---|---|")
    for row in rows:
        against = f"{row.baseline}, {row.baseline_value:.3g} {row.unit}"
        print(f"| {row.name} | {row.value:.3g} {row.unit} | {against} | {row.ratio:.3g} | {row.target or ''} |")
    return int(any(row.target and row.ratio > row.target for row in rows))


if __name__ == "__main__":
    sys.exit(main())
