"""The check at commit time against a bare interpreter: 10 changed files, under 1,000 decisions with 100 rules."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench import BARE_INTERPRETER, KB, Bench
from benchmarks.corpus import documents, write_files
from benchmarks.rows import Row
from benchmarks.session import Session
from benchmarks.timing import in_turns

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


def write_services(folder: Path) -> list[Path]:
    """Gives one file of each service."""
    services = [folder / "services" / f"service-{number}" for number in range(SERVICES)]
    compose = "".join(f"  {service.name}:\n    build: services/{service.name}\n" for service in services)
    (folder / "compose.yaml").write_text(f"services:\n{compose}  db:\n    image: postgres\n")
    code = "import decimal\n\n\n" + "".join(map(FUNCTION.format, range(FUNCTIONS_PER_FILE)))
    modules = {f"module_{number}.py": code for number in range(FILES_PER_SERVICE)}
    for service in services:
        write_files(service, {"Dockerfile": "FROM python\n", "requirements.txt": "flask\n", **modules})
    return [service / "module_0.py" for service in services]


def install_hook(bench: Bench) -> str:
    """Gives the script, which git would run."""
    bench.run(KB, "hook", "install")
    return str(bench.repository / ".git" / "hooks" / "pre-commit")


def stage_changes(bench: Bench, files: list[Path], line: str = "") -> None:
    """The first of the files also gains the line."""
    bench.run("git", "reset", "--hard", "--quiet")
    for file in files[:CHANGED_FILES]:
        file.write_text(file.read_text() + FUNCTION.format(FUNCTIONS_PER_FILE) + line * (file == files[0]))
    bench.run("git", "add", "--all")


def measure(session: Session) -> Iterator[Row]:
    bench = session.bench("hook")
    write_files(bench.repository, documents(DECISIONS, RULES))
    files = write_services(bench.repository)
    bench.settle()
    assert len(bench.answer("check")["rules"]) == RULES
    hook = install_hook(bench)
    for name, (line, status, target) in CASES.items():
        stage_changes(bench, files, line)
        bench.cost(KB, "check", "--staged", "--strict", status=status)
        trials = (partial(bench.seconds, *command, status=status) for command in ([KB, "check", "--staged"], [hook]))
        check, script, bare = in_turns(*trials, partial(bench.seconds, *BARE_INTERPRETER))
        yield Row(f"kb check --staged: {name}", check, "a bare interpreter", bare, target)
        if status or not line:
            yield Row(f"the hook's whole script: {name}", script, "a bare interpreter", bare)
