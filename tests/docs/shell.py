"""Runs an example as a reader would type it."""

import re
import shlex
import subprocess

_PLAIN_KB = re.compile(r"kb [^<>|&;$]*")
_STATUS = re.compile(r"# exits with (\d+)$")


def run_example(repo, example):
    """Gives all that was printed. Each line must exit with 0, unless it ends with `# exits with N`."""
    for start in example.not_run:
        assert any(line.startswith(start) for line in example.lines), f"`{start}` is excused, but is not there"
    return "".join(_run(repo, line) for line in example.lines if not line.startswith(tuple(example.not_run)))


def first_missing(shown, printed):
    """The shown lines must all be printed, in order. `…` stands for anything, and spacing does not count."""
    rest = " ".join(printed.split())
    for piece in re.split(r"[\n…]", shown):
        if words := " ".join(piece.split()):
            _, found, rest = rest.partition(words)
            if not found:
                return words
    return None


def _run(repo, line):
    words = shlex.split(line, comments=True)
    if _PLAIN_KB.fullmatch(" ".join(words)):
        result = repo.kb(*words[1:], status=None)
        status, printed = result.status, result.out + result.err
    else:
        done = subprocess.run(
            ["bash", "-c", line], cwd=repo.path, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        status, printed = done.returncode, done.stdout + done.stderr
    expected = _STATUS.search(line)
    assert status == (int(expected[1]) if expected else 0), f"{line}\n{printed}"
    return printed
