"""`kb link` on 100 generated projects against 25."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import KB, Bench
from benchmarks.rows import Row
from benchmarks.session import Session

FEW, MANY = 25, 100
DECISIONS = 20
# Four times the projects. Comparing every pair would take 16 times as long.
TARGET = 8
ACTIONS = ("Cache", "Encrypt", "Archive", "Audit", "Retry", "Batch", "Version", "Validate", "Sign", "Compress")
THINGS = ("orders", "invoices", "sessions", "uploads", "reports", "webhooks", "tokens", "events", "prices", "logs")
PLACES = ("gateway", "worker", "browser", "database", "queue", "scheduler", "proxy", "cluster")


def add_project(bench: Bench, number: int) -> None:
    chance = random.Random(number)
    (folder := bench.repository / "decisions").mkdir(parents=True)
    (bench.repository / "kb.yaml").write_text("format: 1\n")
    for index in range(DECISIONS):
        title = f"{chance.choice(ACTIONS)} {chance.choice(THINGS)} in the {chance.choice(PLACES)}"
        (folder / f"d{index}.md").write_text(f"---\nid: d{index}\nkind: decision\ntitle: {title}\n---\n")
    bench.commit()


def measure(session: Session) -> Iterator[Row]:
    # A HOME of its own, since this part changes the user's settings and empties their cache.
    home, projects, first_runs = session.home / "portfolio", [], []
    for count in (FEW, MANY):
        for number in range(len(projects), count):
            add_project(bench := Bench(home, f"project-{number}", "knowledge"), number)
            projects.append(str(bench.repository))
        bench.run(KB, "config", "projects", *projects)
        first_runs.append(bench.seconds(KB, "link", "--no-model"))
        second = bench.seconds(KB, "link", "--no-model")
        result = bench.answer("link", "--no-model")
        assert result["links"] and not (result["read"] or result["added"] or result["problems"])
        shutil.rmtree(Path(result["folder"]).parent)
        shutil.rmtree(home / ".cache", ignore_errors=True)
    yield Row(f"kb link, {MANY} projects", first_runs[1], f"{FEW} projects", first_runs[0], TARGET)
    yield Row(f"kb link, {MANY} projects, again", second, "the first time", first_runs[1])
