"""Gives a branch a long past, through git fast-import."""

import random
import subprocess
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.bench import Bench
from kb.records import layout
from kb.store.commits import Message

_FIRST_SECOND = 1_420_070_400
_SECONDS_APART = 8 * 3600
_AUTHORS = 20
_RECENT_FILES = 50

# A message, and what the commit changes in the words of fast-import.
Commit = tuple[str, list[bytes]]


def write_code_history(bench: Bench, documents: dict[str, str], code: dict[str, str], commits: int) -> None:
    """Each commit adds its share of the files, and edits a recent one."""

    def history() -> Iterator[Commit]:
        chance, recent = random.Random(1), deque[str](maxlen=_RECENT_FILES)
        for decided, written in zip(_shares(list(documents), commits), _shares(list(code), commits), strict=True):
            recent.extend(written)
            changed = {path: documents[path] for path in decided} | {path: code[path] for path in written}
            if recent:
                edited = chance.choice(recent)
                changed[edited] = code[edited] = code[edited] + "\n"
            yield "Decide and build\n", [f"M 644 inline {path}\n".encode() + _data(t) for path, t in changed.items()]

    _import(bench, "main", history())
    bench.run("git", "reset", "--hard", "--quiet")


def spread_approval(bench: Bench, commits: int) -> None:
    """Rewrites the knowledge as if its records had been approved a few at a time. Its files stay as they are."""
    units, others = defaultdict(list), []
    for row in bench.run("git", "ls-tree", "-r", "knowledge").splitlines():
        _, _, blob, path = row.split()
        holder = units[layout.stem(path)] if path.startswith((layout.DECISIONS, layout.LEDGER)) else others
        holder.append(f"M 644 {blob} {path}\n".encode())
    approvals = (
        (str(Message("approve", f"Approve {len(ids)} records", records=ids)), [f for one in ids for f in units[one]])
        for ids in _shares(list(units), max(1, commits - 1))
    )
    tree = bench.run("git", "rev-parse", "knowledge^{tree}")
    _import(bench, "knowledge", [(str(Message("init", "Start the knowledge")), others), *approvals])
    assert bench.run("git", "rev-parse", "knowledge^{tree}") == tree


def _shares(items: Sequence[str], count: int) -> Iterator[Sequence[str]]:
    return (items[number * len(items) // count : (number + 1) * len(items) // count] for number in range(count))


def _data(text: str) -> bytes:
    data = text.encode()
    return b"data %d\n%b\n" % (len(data), data)


def _import(bench: Bench, branch: str, commits: Iterable[Commit]) -> None:
    command = ["git", "fast-import", "--quiet", "--force"]
    with subprocess.Popen(command, cwd=bench.repository, env=bench.environment, stdin=subprocess.PIPE) as git:
        for number, (message, changes) in enumerate(commits):
            author, second = f"author-{number % _AUTHORS}", _FIRST_SECOND + number * _SECONDS_APART
            heading = f"commit refs/heads/{branch}\ncommitter {author} <{author}@example.org> {second} +0000\n"
            git.stdin.write(heading.encode() + _data(message) + b"".join(changes))
    assert git.returncode == 0, "git fast-import failed"
