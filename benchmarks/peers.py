"""kb beside other tools for decision records, each on jobs that both do. The symbol indexes are in symbols.py.

Every tool has a repository of its own with the same files, set up as its manual says, and is told where the decisions
are. kb's hook also enforces rules, which the others' checks do not.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench import KB, Bench
from benchmarks.corpus import QUESTION, documents, write_files
from benchmarks.hook import install_hook, stage_changes
from benchmarks.peer import ADRKIT, LOG4BRAINS, REPOWISE, unless_it_fails, without_telemetry
from benchmarks.rows import Row, Unmeasured
from benchmarks.session import Session
from benchmarks.timing import Failed, in_turns

DECISIONS = 200
RULES = 8
ROUNDS = 5
FOLDER = "docs/adr"
CODE = {f"services/service-0/module_{number}.py": f"def price():\n    return {number}\n" for number in range(10)}
LOG4BRAINS_SETTINGS = f"project:\n  name: shop\n  tz: UTC\n  adrFolder: ./{FOLDER}\n"
REPOWISE_POLICY = "version: 1\nrules:\n  - name: decisions\n    when:\n      decision_crossed: true\n    action: warn\n"


class Contest:
    def __init__(self, session: Session) -> None:
        self._session, self._count = session, session.sized(DECISIONS)
        self._ours = self._repository("kb", rules=RULES)
        self._ours.settle()
        self._hook = install_hook(self._ours)
        _stage(self._ours)
        self._ours.run(KB, "check", "--staged", "--strict")

    def adrkit(self, program: str) -> Iterator[Row]:
        theirs = self._repository("adrkit")
        theirs.run(program, "migrate", "--from", "madr", "--rename")
        _require(str(self._count), theirs.run(program, "lint"))
        theirs.commit()
        _stage(theirs)
        yield self._compare("the hook", [self._hook], theirs, program, "check", *CODE)

    def log4brains(self, program: str) -> Iterator[Row]:
        theirs = self._repository("log4brains", {".log4brains.yml": LOG4BRAINS_SETTINGS})
        _require(f"{self._count:04}-choice", theirs.run(program, "adr", "list", "--raw"))
        yield self._compare("kb list", [KB, "list"], theirs, program, "adr", "list", "--raw")

    def repowise(self, program: str) -> Iterator[Row]:
        theirs = self._repository("repowise", {".repowise/policies.yaml": REPOWISE_POLICY})
        theirs.run(program, "init", "--yes", "--no-prose", "--no-editor-setup", "--no-hook", "--no-claude-md")
        # It checks a commit, not what is staged.
        _stage(theirs)
        theirs.run("git", "commit", "--quiet", "--message", "Add totals")
        yield self._compare("the hook", [self._hook], theirs, program, "check", "HEAD")
        listing = (program, "decision", "list", "--limit", str(self._count))
        _require("Use", theirs.run(*listing))
        yield self._compare("kb list", [KB, "list"], theirs, *listing)
        yield self._compare(
            "kb search --lexical", [KB, "search", "--lexical", QUESTION], theirs, program, "search", QUESTION
        )

    def _repository(self, name: str, settings: dict[str, str] | None = None, rules: int = 0) -> Bench:
        bench = without_telemetry(self._session.bench(f"peer-{name}"))
        texts = documents(self._count, rules).values()
        decisions = {f"{FOLDER}/{number:04}-choice.md": text for number, text in enumerate(texts, 1)}
        write_files(bench.repository, decisions | CODE | (settings or {}))
        bench.commit()
        return bench

    def _compare(self, what: str, own: list[str], theirs: Bench, *command: str) -> Row:
        trials = partial(self._ours.seconds, *own), partial(theirs.seconds, *command)
        # The first round fills the caches.
        in_turns(*trials, rounds=1)
        ours, other = in_turns(*trials, rounds=ROUNDS)
        name = " ".join([Path(command[0]).name, *(word for word in command[1:3] if word.isalpha() and word.islower())])
        return Row(f"{what}, {self._count} decisions", ours, name, other)


def measure(session: Session) -> Iterator[Row | Unmeasured]:
    contest = Contest(session)
    yield from unless_it_fails(ADRKIT, contest.adrkit)
    yield from unless_it_fails(LOG4BRAINS, contest.log4brains)
    yield from unless_it_fails(REPOWISE, contest.repowise)


def _stage(bench: Bench) -> None:
    stage_changes(bench, [bench.repository / path for path in CODE])


def _require(expected: str, output: str) -> None:
    """A tool that found no decisions would be quick for that reason."""
    if expected not in output:
        raise Failed(f"it did not find the decisions, and said: {output[-200:]}")
