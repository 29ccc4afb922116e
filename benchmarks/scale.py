"""A large repository beside one of a tenth of its records, commits and code.

The full build is `kb scan`, `kb approve --all` and `kb index --only lexical`, which makes the indexes of the records'
words, of symbols and of the code's words. Vectors are left to the part `scale_vectors`: they take longer than all the
rest of a run, and nothing waits for them.
"""

import json
from collections.abc import Iterator
from functools import cache, partial

from benchmarks.bench import KB, progress
from benchmarks.codebase import code_files
from benchmarks.corpus import QUESTION, deprecate, documents
from benchmarks.history import spread_approval, write_code_history
from benchmarks.hook import RULES, install_hook, stage_changes
from benchmarks.rows import Row
from benchmarks.session import Session
from benchmarks.timing import Cost, in_turns

RECORDS, COMMITS, LINES = 30_000, 10_000, 2_000_000
TIMES_SMALLER = 10
MOST_MEBIBYTES = 1024
BUILD = ("scan --offline", "approve --all", "index --only lexical")
_TENTH = "a tenth of the size"


class Repository:
    """Built in full. Its knowledge gets its long history after the approval, and before the indexes."""

    def __init__(self, session: Session, divisor: int) -> None:
        self.records, commits, lines = (session.sized(size // divisor) for size in (RECORDS, COMMITS, LINES))
        self.size = f"{self.records:,} records, {commits:,} commits, {lines:,} lines"
        self.bench, self.costs = session.bench(f"scale-{self.records}"), dict[str, Cost]()
        progress(f"Generating {self.size}")
        decisions = documents(self.records, RULES)
        write_code_history(self.bench, decisions, dict(code_files(lines)), commits)
        self.last_document = next(reversed(decisions))
        scan, approve, index = BUILD
        self.step(scan)
        self.step(approve)
        spread_approval(self.bench, commits)
        indexed = json.loads(self.step(index, "--json").output)
        assert indexed["records"] >= self.records and indexed["symbols"] and not indexed["problems"], indexed
        self.code = sorted(self.bench.repository.glob("services/service-0/service0/*/*.py"))

    def step(self, name: str, *arguments: str, label: str = "", status: int = 0) -> Cost:
        """Runs a command of kb, and notes its cost."""
        cost = self.costs[name + label] = self.bench.cost(KB, *name.split(), *arguments, status=status)
        progress(f"  kb {name}{label}: {cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB")
        return cost

    def work_a_day(self) -> None:
        """Each reader once, and then one more decision."""
        found = json.loads(self.step("search --lexical", "--json", QUESTION).output)["results"]
        path = str(self.code[0].relative_to(self.bench.repository))
        self.step("show", found[0]["id"])
        self.step("why", path)
        self.step("context", QUESTION)
        for name in ("list", "status", "log"):
            self.step(name)
        self.bench.run("git", "reset", "--hard", "--quiet")
        deprecate(self.bench.repository / self.last_document)
        self.bench.commit()
        for name in BUILD:
            self.step(name, label=", one document changed")
        # The replaced decisions do not say that they are, which is a finding.
        self.step("verify", status=1)

    def ready_hook(self) -> str:
        """The script lets a commit through when kb fails, so kb is first asked by itself."""
        stage_changes(self.bench, self.code)
        self.step("check --staged", label=", compiling the rules")
        return install_hook(self.bench)


@cache
def repositories(session: Session) -> tuple[Repository, Repository]:
    small = Repository(session, TIMES_SMALLER)
    return Repository(session, 1), small


def measure(session: Session) -> Iterator[Row]:
    large, small = both = repositories(session)
    builds = [sum(one.costs[name].seconds for name in BUILD) for one in both]
    yield Row(f"{large.size}: full build, without vectors", builds[0], _TENTH, builds[1], 12)
    assert all(one.bench.answer("search", "--lexical", QUESTION)["results"] for one in both)
    searches = in_turns(*(partial(one.bench.seconds, KB, "search", "--lexical", QUESTION) for one in both))
    yield Row("at scale: kb search --lexical", searches[0], _TENTH, searches[1], 2)
    hooks = in_turns(*(partial(one.bench.seconds, one.ready_hook()) for one in both))
    yield Row(f"at scale: the hook, {RULES} rules", hooks[0], _TENTH, hooks[1], 2)
    for name in BUILD:
        yield Row(f"at scale: kb {name}", large.costs[name].seconds, _TENTH, small.costs[name].seconds)
    try:
        large.work_a_day()
    finally:
        yield from (memory_row(name, cost) for name, cost in large.costs.items())


def measure_vectors(session: Session) -> Iterator[Row]:
    large, small = (one.step("index --only vectors") for one in repositories(session))
    yield Row("at scale: kb index --only vectors", large.seconds, _TENTH, small.seconds, 12)
    yield memory_row("index --only vectors", large)
    yield memory_row("search", repositories(session)[0].step("search", QUESTION))


def memory_row(name: str, cost: Cost) -> Row:
    return Row(f"at scale: memory of kb {name}", cost.mebibytes, "the limit", MOST_MEBIBYTES, 1, "MiB")
