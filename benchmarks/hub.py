"""A hub of 100 generated repositories against one with all their records."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.bench import KB, Bench
from benchmarks.corpus import QUESTION, documents, write_files
from benchmarks.rows import Row
from benchmarks.scan import rescan_seconds
from benchmarks.session import Session
from benchmarks.timing import in_turns

REPOSITORIES = 100
RECORDS_EACH = 20


def publish(member: Bench, decisions: list[Path]) -> Bench:
    write_files(member.repository / "adr", {path.name: path.read_text("utf-8") for path in decisions})
    member.settle()
    member.run("git", "clone", "--quiet", "--bare", ".", f"{member.repository}.git")
    return member


def compare(hub: Bench, single: Bench, *options: str) -> Row:
    runs = {hub: ("search", "--all-projects", *options), single: ("search", *options)}
    for bench, command in runs.items():
        answer = bench.answer(*command, QUESTION)
        assert answer["results"] and not answer["notes"] and not answer["problems"], answer
    many, one = in_turns(*(partial(bench.seconds, KB, *command, QUESTION) for bench, command in runs.items()))
    return Row(f"kb {' '.join(runs[hub])}", many, "one repository with as many records", one, 2)


def measure(session: Session) -> Iterator[Row]:
    single, count = session.bench("hub-single"), session.sized(REPOSITORIES)
    paths = write_files(single.repository, documents(count * RECORDS_EACH))
    single.settle()
    single.run(KB, "index")
    with ThreadPoolExecutor(2) as pool:
        shares = (paths[number * RECORDS_EACH : (number + 1) * RECORDS_EACH] for number in range(count))
        members = list(pool.map(publish, (session.bench(f"member-{number}") for number in range(count)), shares))

    hub = session.bench("hub")
    hub.run("git", "config", "protocol.file.allow", "always")
    hub.commit()
    hub.run(KB, "init")
    hub.run(KB, "config", "linked", *(f"{member.repository.as_uri()}.git" for member in members))
    first = hub.answer("projects", "update", "--strict")["records_read"]
    # Each repository has a pattern besides its decisions.
    assert sum(first.values()) >= len(paths)

    changed = members[0]
    rescan_seconds(changed, min((changed.repository / "adr").iterdir()))
    changed.run("git", "push", "--quiet", f"{changed.repository}.git", "knowledge")
    read = hub.answer("projects", "update", "--strict")["records_read"]
    assert read == {changed.repository.name: first[changed.repository.name]}, read
    what = f"kb projects update, one of {count} repositories changed"
    yield Row(what, sum(read.values()), "the first update", sum(first.values()), unit="records")
    yield compare(hub, single, "--lexical")
    yield compare(hub, single)
