"""Gives each reader a file that is one thing repeated, at two sizes, and shows how its time and memory grow.

Four times the size should take four times as long. Usage: floods.py [BYTES [WORD]], where WORD picks among the files.
"""

import json
import multiprocessing
import resource
import signal
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from kb.base.errors import KbError
from kb.records.parsing import parse_record
from kb.sources.code.grammars import GRAMMARS, language_of, load_language
from kb.spec.checking.draft import Draft
from kb.spec.task_block import read_tasks
from tests.fuzz import readers

PATIENCE_SECONDS = 3
ADR = "## Status\n\nAccepted\n\n## Decision\n\nWe will use "
MARKS = (" ", "[", "*", "`", "<a ", "a. ", "\n", "> ", "- ", "|")
# The file's name, its opening, and what is repeated. `@` counts up.
FLOODS = [
    *(
        ("docs/adr/0001-a.md", ADR, unit)
        for unit in (*MARKS, "\n\n## Option @", "\n- @", "\n[@]: a", "<!--", "\n<div>")
    ),
    *(("docs/adr/0001-a.rst", "A\n=\n\n", unit) for unit in (*MARKS, "*a ", "a_ ", "\n\nA @\n------", "\n:a@: b")),
    *(("docs/adr/0001-a.adoc", "= A\n\n", unit) for unit in (*MARKS, "\n\n== A@", "\n:a@: {a}{a}", "\n----", "{a")),
    ("DECISIONS.md", "# Decisions\n", "\n## ADR-@: Use it\n\nStatus: accepted\n\nSupersedes ADR-1. We will use it.\n"),
    *(("record", "---\nid: a\nkind: decision\ntitle: A\n---\n", unit) for unit in ("## A\n", "## A@\n", "\n", " ")),
    *(("record", "---\nid: a\nkind: decision\ntitle: A\n", unit) for unit in ("a@: b\n", "# a\n", "\n")),
    *(("spec", "# A\n\n", unit) for unit in (" ", "a. ", "A@ is it. ", "?", "<!--", "\n\n# A", "a\n")),
    ("spec", "## Tasks\n\n```yaml\ntasks:\n", "- {id: t@, title: a}\n"),
    *(("compose.yaml", "services:\n", unit) for unit in ("  s@: {image: a}\n", "  s@: {build: s@, links: [s0]}\n")),
    *(("compose.yaml", "services:\n a:\n  image: a\n  command: ", unit) for unit in ("[", "${a:-", "a ", "$")),
    ("compose.yaml", "services:\n a:\n  image: a\n  command: [", "a@, "),
    ("compose.yaml", "services:\n a:\n  image: a\n  environment:\n", "   A@_URL: http://a@\n"),
    ("k8s/a.yaml", "", "---\napiVersion: v1\nkind: Service\nmetadata: {name: s@}\nspec: {selector: {a: b}}\n"),
    ("k8s/a.yaml", "", "---\napiVersion: v1\nkind: Pod\nmetadata: {name: s@}\nspec: {containers: [{image: a}]}\n"),
    *(("chart/templates/a.yaml", "", unit) for unit in ("{{", "{{ if 1 }}", "{{ . }}", " ", "{{/*", '{{"')),
    *(("main.tf", "", unit) for unit in ('resource "aws_s3_bucket" "a@" {}\n', "a = [", "a {", '"${', "<<A\n")),
    *(("schema.sql", "CREATE TABLE a (", unit) for unit in ("(", "a@ int, ", "'", " ", "/*", "$a@$", "a")),
    *(("schema.sql", "", unit) for unit in ("CREATE TABLE a@ (b int);\n", "ALTER TABLE a ADD b@ int;\n")),
    *(("a.proto", "service A {", unit) for unit in ("{", "rpc A@ (B) returns (C);\n", '\\"', " ")),
    *(("package.json", '{"a": ', unit) for unit in ("[", '\\"', " ", ",", "/*a")),
    *(("pom.xml", "<project>", unit) for unit in ("<a>", "<parent>", "<!--", " ")),
    *((name, "", unit) for name in ("build.gradle", "Gemfile", "go.mod", "nginx.conf") for unit in ("\n", " ", '\\"')),
    *((name, "a = ", unit) for name in ("pyproject.toml", "requirements.txt", ".env") for unit in ("[", " ", "a.")),
    *(("Dockerfile", "FROM a\n", unit) for unit in ("\\\n", " ", "ENV A@=$A\n")),
    *(("a.py", "", unit) for unit in ("def f@(): f0()\n", "a = a.b\n", "# a\n", "class A@(A0): pass\n")),
    *(("a.py", "a = b", unit) for unit in (".c(\n)", " + (\nc)", "[\n0]")),
    *(("a.js", "", unit) for unit in ("function f(){\n", "a =>\n", "app.get('/@', f);\n", "`${\n", "<a>\n")),
    *(
        (f"a{grammar.suffixes[0]}", "", unit)
        for grammar in GRAMMARS.values()
        for unit in ("(\n", "a<\n", '"a"\n', "/*\n")
    ),
    *(("chat.jsonl", "", unit) for unit in (*MARKS, "Let's use A@ instead of B. ", "a", "a=", "eyJ", "\n1. A@")),
]


def flood(opening: str, unit: str, size: int) -> str:
    parts, length = [opening], len(opening)
    for number in count():
        parts.append(unit.replace("@", str(number)))
        if (length := length + len(parts[-1])) > size - 20:
            break
    return "".join(parts[:-1]) + "\n"


def read(name: str, text: str, folder: Path) -> None:
    if name == "record":
        parse_record(f"{text}---\n".encode())
    elif name == "spec":
        Draft(name, text).points("steps")
        read_tasks(f"{text}```\n")
    elif name == "chat.jsonl":
        parts = [{"type": "text", "text": f"a{text}a?"}]
        lines = [{"role": role, "message": {"content": parts}} for role in ("assistant", "user")]
        (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
        readers.read_chats(folder / name)
    elif name.endswith((".md", ".rst", ".adoc")):
        readers.read_document(name, {name: text.encode()})
    else:
        readers.read_graph({name: text.encode(), "chart/Chart.yaml": b"name: a\n", "a/Dockerfile": b"FROM a\n"})
        if language_of(name) or name in ("package.json", "go.mod"):
            (folder / name).write_text(text)
            readers.read_code(folder, [name])


def measure(name: str, opening: str, unit: str, size: int) -> None:
    """In a process of its own, since a parser that is written in C cannot be interrupted."""
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    signal.setitimer(signal.ITIMER_PROF, PATIENCE_SECONDS * max(1, size // 500_000))
    times, outcome = [], "read"
    with tempfile.TemporaryDirectory() as folder:
        for length in (size // 4, size):
            text, start = flood(opening, unit, length), time.process_time()
            try:
                read(name, text, Path(folder))
            except KbError:
                outcome = "refused"
            times.append(time.process_time() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(
        f"x{times[1] / max(times[0], 0.001):<4.0f} {times[1]:5.2f} s {megabytes:5} MB  {outcome:8} {name} {unit!r}",
        flush=True,
    )


def main(size: str = "120000", word: str = "") -> None:
    for grammar in GRAMMARS:
        load_language(grammar)
    with tempfile.TemporaryDirectory() as folder:
        for name in dict.fromkeys(name for name, _, _ in FLOODS if word in name):
            read(name, "---\nid: a\nkind: spec\ntitle: A\n" if name == "record" else ADR, Path(folder))
    for name, opening, unit in (one for one in FLOODS if word in one[0]):
        child = multiprocessing.get_context("fork").Process(target=measure, args=(name, opening, unit, int(size)))
        child.start()
        child.join()
        if child.exitcode:
            print(f"{'stopped' if child.exitcode == -signal.SIGPROF else 'crashed':33}{name} {unit!r}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
