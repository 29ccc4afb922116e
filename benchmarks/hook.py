"""Times `kb check --staged` against a bare interpreter, in one run. Exits with 1 if the target is missed."""

import compileall
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kb
from benchmarks.corpus import write_documents
from benchmarks.ten_thousand import KB, ROUNDS, Bench

DECISIONS = 1000
RULES = 100
SERVICES = 10
FILES_PER_SERVICE = 50
FUNCTIONS_PER_FILE = 40
CHANGED_FILES = 10
TARGET = 6
FUNCTION = "def total_{0}(items):\n    prices = [item.price * {0} for item in items]\n    return sum(prices)\n\n\n"
# What one of the changed files gains, the exit status, and the target.
CASES = {
    "an ordinary commit": ("", 0, TARGET),
    "a file names a forbidden module, so it is parsed": ("# Not from legacy_10.\n", 0, TARGET),
    "a line may make a forbidden edge, so the graph is read": ("URL = 'http://service-9/prices'\n", 0, None),
    "a violation, with its report": ("import legacy_10\n", 1, None),
}


def rule(number: int) -> str:
    """Of ten, four forbid an import, four a pattern, one a dependency and one an edge. Half hold everywhere."""
    kinds = [
        *[f"forbid_import: legacy_{number}"] * 4,
        *[rf"forbid_pattern: '\bunsafe_{number}\s*\('"] * 4,
        f"forbid_dependency: legacy-{number}",
        f"forbid_edge: service-{number // 10} -> db",
    ]
    paths = f"applies_to: [services/service-{number // 10}/**]\n" if number % 2 else ""
    return f"---\n{paths}rules:\n  - {kinds[number % 10]}\n---\n"


def write_system(folder: Path) -> list[Path]:
    """Gives one file of each service."""
    documents = write_documents(folder, DECISIONS)
    current = [document for number, document in enumerate(documents, 1) if (number + 7) % 20]
    for number, document in enumerate(current[:RULES]):
        document.write_text(rule(number) + document.read_text("utf-8"), "utf-8")
    services = [folder / "services" / f"service-{number}" for number in range(SERVICES)]
    compose = "".join(f"  {service.name}:\n    build: services/{service.name}\n" for service in services)
    (folder / "compose.yaml").write_text(f"services:\n{compose}  db:\n    image: postgres\n")
    code = "import decimal\n\n\n" + "".join(map(FUNCTION.format, range(FUNCTIONS_PER_FILE)))
    for service in services:
        (service / "Dockerfile").write_text("FROM python\n")
        (service / "requirements.txt").write_text("flask\n")
        for number in range(FILES_PER_SERVICE):
            (service / f"module_{number}.py").write_text(code)
    return [service / "module_0.py" for service in services[:CHANGED_FILES]]


def seconds(bench: Bench, command: tuple[str, ...], status: int) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=bench.repository, env=bench.environment, input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (status, b""), done
    return time.perf_counter() - started


def measure(bench: Bench, files: list[Path], line: str, status: int) -> list[float]:
    bench.run("git", "reset", "--hard", "--quiet")
    for file in files:
        file.write_text(file.read_text() + FUNCTION.format(FUNCTIONS_PER_FILE) + line * (file == files[0]))
    bench.run("git", "add", "--all")
    commands = [((KB, "check", "--staged"), status), ((sys.executable, "-c", "pass"), 0)]
    rounds = [[seconds(bench, *command) for command in commands] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def main() -> int:
    compileall.compile_dir(Path(kb.__file__).parent, quiet=1)
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        files = write_system(bench.repository)
        bench.run("git", "init", "--quiet", "--initial-branch", "main")
        bench.commit()
        bench.run(KB, "scan")
        bench.run(KB, "approve", "--all")
        assert len(json.loads(bench.run(KB, "check", "--json"))["rules"]) == RULES
        print("| kb check --staged | Time | A bare interpreter | Ratio | Target |\n|---|---|---|---|---|")
        for name, (line, status, target) in CASES.items():
            check, bare = measure(bench, files, line, status)
            print(f"| {name} | {check:.3f} s | {bare:.3f} s | {check / bare:.3g} | {target or ''} |")
            missed |= target is not None and check / bare > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
