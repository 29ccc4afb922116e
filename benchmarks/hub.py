"""Times a hub of 100 generated repositories against one with all their records. Exits with 1 if a target is missed."""

import json
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path

from benchmarks.corpus import write_documents
from benchmarks.ten_thousand import KB, QUESTION, ROUNDS, Bench, Row, report

REPOSITORIES = 100


def at(bench: Bench, folder: Path) -> Bench:
    folder.mkdir(parents=True, exist_ok=True)
    other = copy(bench)
    other.repository = folder
    other.run("git", "init", "--quiet", "--initial-branch", "main")
    return other


def settle(bench: Bench) -> None:
    bench.commit()
    bench.run(KB, "scan", "--offline")
    bench.run(KB, "approve", "--all")


def publish(bench: Bench, documents: list[Path], folder: Path) -> Bench:
    member = at(bench, folder)
    (folder / "adr").mkdir()
    for document in documents:
        (folder / "adr" / document.name).write_bytes(document.read_bytes())
    settle(member)
    member.run("git", "clone", "--quiet", "--bare", ".", f"{folder}.git")
    return member


def search_seconds(single: Bench, hub: Bench, *options: str) -> list[float]:
    """Each run is a new process. The two take turns, so that a busy moment slows them alike."""
    runs = [(hub, (KB, "search", "--all-projects", *options, QUESTION)), (single, (KB, "search", *options, QUESTION))]
    for bench, command in runs:
        answer = json.loads(bench.run(*command, "--json"))
        assert answer["results"] and not answer["notes"] and not answer["problems"], answer
    rounds = [[bench.seconds(*command) for bench, command in runs] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def measure(scratch: Path, records: int) -> list[Row]:
    single = at(Bench(scratch), scratch / "single")
    documents, share = write_documents(single.repository, records), records // REPOSITORIES
    settle(single)
    single.run(KB, "index")
    with ThreadPoolExecutor(2) as pool:
        shares = ((documents[n * share : (n + 1) * share], scratch / f"member-{n}") for n in range(REPOSITORIES))
        members = list(pool.map(lambda job: publish(single, *job), shares))

    hub = at(single, scratch / "hub")
    hub.run("git", "config", "protocol.file.allow", "always")
    hub.run("git", "commit", "--quiet", "--allow-empty", "--message", "Start")
    hub.run(KB, "init")
    hub.run(KB, "config", "linked", *(f"{member.repository.as_uri()}.git" for member in members))
    first = json.loads(hub.run(KB, "projects", "update", "--strict", "--json"))["records_read"]
    # Each repository has a pattern besides its decisions.
    assert sum(first.values()) >= records, "--records must be a multiple of 100"

    changed = members[0]
    changed.rescan_seconds(min((changed.repository / "adr").iterdir()))
    changed.run("git", "push", "--quiet", f"{changed.repository}.git", "knowledge")
    read = json.loads(hub.run(KB, "projects", "update", "--strict", "--json"))["records_read"]
    print(f"After one repository changed, an update read {sum(read.values()):,} of {sum(first.values()):,} records.\n")
    assert read == {changed.repository.name: first[changed.repository.name]}, read

    lexical, full = search_seconds(single, hub, "--lexical"), search_seconds(single, hub)
    return [
        ("kb search --all-projects --lexical", lexical[0], "one repository", lexical[1], 2),
        ("kb search --all-projects", full[0], "one repository", full[1], 2),
    ]


if __name__ == "__main__":
    sys.exit(report(measure, __doc__, f"In {REPOSITORIES} repositories,"))
