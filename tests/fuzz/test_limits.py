"""In a real process with little memory, input past each limit is refused by name, and the rest is still read."""

import json
import resource
import subprocess
import sys

import pytest

from kb.base.user_settings import settings_path
from kb.sources.chats.archives import zstd
from tests.support.chats import CodexThread
from tests.support.repos import KB
from tests.support.samples import adr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

_MEMORY = 512 << 20
_ADR = adr("9. Use a queue", "We will use a queue.")
_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
_SERVICE = "services:\n  web:\n    image: web\n"
_WORKLOAD = "apiVersion: v1\nkind: Deployment\n"
_ENTITIES = '<!ENTITY a0 "x">' + "".join(f'<!ENTITY a{n + 1} "&a{n};&a{n};">' for n in range(40))

# Each file, and what its message must say.
SOURCES = {
    "docs/adr/0010-large.md": (_ADR + "x" * (2 << 20), "2,048 KiB"),
    "docs/adr/0011-lines.md": (_ADR + "x\n" * 30_001, "30,000 lines"),
    "docs/adr/0012-lines.rst": ("Title\n=====\n" + "x\n" * 10_001, "10,000 lines"),
    "docs/adr/0013-cells.md": (_ADR + "|" * 60_001, "60,000 cells"),
    "docs/adr/0014-quotes.md": (_ADR + "\n" + "> " * 5000 + "x", "32 levels"),
    "docs/adr/0015-lists.rst": ("Title\n=====\n\n" + "- " * 2000 + "x", "32 levels"),
    "docs/adr/0016-header.md": ("---\ntags: " + "[" * 100 + "]" * 100 + "\n---\n" + _ADR, "32 levels"),
    "DECISIONS.md": ("# Decisions\n" + "".join(f"## ADR-{n}: Use it\nYes.\n" for n in range(2001)), "2,000 entries"),
    "large/compose.yaml": (_SERVICE + "#" * (2 << 20), "2,048 KiB"),
    "deep/compose.yaml": (_SERVICE + "x: " + "[" * 100_000, "96 deep"),
    "aliases/compose.yaml": (_SERVICE + _ALIASES, "300,000 values"),
    "texts/compose.yaml": (f"{_SERVICE}a: &a {'x' * 500_000}\nb: [{'*a, ' * 5000}]\n", "300,000 values"),
    "chart/templates/deep.yaml": (_WORKLOAD + "{{ if 1 }}" * 5000, "32 deep"),
    "chart/templates/loop.yaml": (
        _WORKLOAD + '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}',
        "96 levels",
    ),
    "chart/templates/text.yaml": (_WORKLOAD + '{{ $a := "x" }}' + "{{ $a = print $a $a }}" * 60, "200,000 letters"),
    "web/app.py": ("from flask import Flask\n@app.route('/')\ndef f():\n return " + "[\n" * 5000 + "]" * 5000, "600"),
    "web/pom.xml": (f"<!DOCTYPE a [{_ENTITIES}]><project>&a40;</project>", "XML"),
}
_HEADER = "---\nid: a\nkind: decision\ntitle: A\n"
KNOWLEDGE = {
    "decisions/large.md": (_HEADER + "---\n" + "x" * (1 << 20), "1,024 KiB"),
    "decisions/deep.md": (_HEADER + "x: " + "[" * 100_000 + "\n---\n", "32 deep"),
    "decisions/aliases.md": (_HEADER + _ALIASES + "---\n", "aliases are not allowed"),
    "decisions/repeats.md": (_HEADER + "---\n" + "## A\n" * 100_000, "100 times"),
}


def _capped(repo, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    done = subprocess.run([*KB, "-C", repo.path, *arguments], capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode >= 0
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _unmet(files, problems):
    messages = dict.fromkeys(files, "")
    for problem in problems:
        messages[problem["file"]] = messages.get(problem["file"], "") + problem["message"]
    return {path: messages[path] for path, (_, limit) in files.items() if limit not in messages[path]}


def _problems_in(value):
    if isinstance(value, dict) and {"file", "message"} <= value.keys():
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _problems_in(item)


def _sparse(path):
    """Larger than the memory, and taking no room."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.truncate(2 * _MEMORY)
    return path


def test_a_scan_names_each_file_past_a_limit_and_reads_the_others(repo):
    files = {path: text for path, (text, _) in SOURCES.items()}
    repo.commit(files | {"chart/Chart.yaml": "name: shop\n", "compose.yaml": "services:\n  db: {image: postgres}\n"})
    assert _unmet(SOURCES, _problems_in(json.loads(_capped(repo, "scan", "--json").stdout))) == {}
    repo.kb("approve", "--all")
    assert len(repo.records()) == 3
    assert "db" in repo.kb("graph").out


def test_records_past_a_limit_are_named_and_the_others_are_listed(approved):
    approved.knowledge.commit({path: text for path, (text, _) in KNOWLEDGE.items()})
    assert _unmet(KNOWLEDGE, _problems_in(json.loads(_capped(approved, "validate", "--json").stdout))) == {}
    assert "Use PostgreSQL" in approved.kb("list").out


def test_files_larger_than_the_memory_are_refused_unread(approved):
    spec = _sparse(approved.path / "design.md")
    done = _capped(approved, "spec", "lint", spec)
    assert "design.md" in done.stdout + done.stderr
    assert "larger than 2 MB" in done.stdout + done.stderr
    _sparse(settings_path())
    assert "config.yaml is larger than 1,024 KiB" in _capped(approved, "search", "orders").stderr


@pytest.mark.parametrize(("filler", "limit"), [(b"\n", "100,000 lines"), (b" ", "64 MiB")])
def test_a_compressed_chat_that_swells_is_read_up_to_the_limit(repo, home, filler, limit):
    thread = CodexThread(home, repo.path)
    thread.human("Let's use Postgres instead of Mongo, because refunds need transactions.")
    packed = thread.path.with_suffix(".jsonl.zst")
    packed.write_bytes(zstd.compress(thread.path.read_bytes()) + zstd.compress(filler * (16 << 20)) * 100)
    thread.path.unlink()
    done = _capped(repo, "chats", "show", packed)
    assert "Postgres" in done.stdout
    assert packed.name in done.stderr
    assert f"limit of {limit}" in done.stderr
