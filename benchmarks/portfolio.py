"""Times `kb link` on 25 and on 100 generated projects, in one run. Exits with 1 if the growth is near quadratic."""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.ten_thousand import KB, Bench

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
    bench.run("git", "init", "--quiet", "--initial-branch", "knowledge")
    bench.commit()


def main() -> int:
    first_runs = []
    with tempfile.TemporaryDirectory() as folder:
        bench, projects = Bench(scratch := Path(folder)), []
        for count in (FEW, MANY):
            for number in range(len(projects), count):
                bench.repository = scratch / f"project-{number}"
                add_project(bench, number)
                projects.append(str(bench.repository))
            bench.run(KB, "config", "projects", *projects)
            first, second = bench.seconds(KB, "link", "--no-model"), bench.seconds(KB, "link", "--no-model")
            result = json.loads(bench.run(KB, "link", "--no-model", "--json"))
            assert result["links"] and not (result["read"] or result["added"] or result["problems"])
            print(f"{count} projects, {len(result['links']):,} links: first run {first:.1f} s, second {second:.1f} s")
            shutil.rmtree(Path(result["folder"]).parent)
            shutil.rmtree(scratch / ".cache", ignore_errors=True)
            first_runs.append(first)
    ratio = first_runs[1] / first_runs[0]
    print(f"{MANY} projects take {ratio:.1f} times as long as {FEW}; the target is {TARGET}")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
