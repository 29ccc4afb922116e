"""Real git repositories, and kb's command line run on them."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from kb.cli.main import run

PROPOSAL = "knowledge-proposal/decisions"
KB = [sys.executable, "-m", "kb"]

_GITCONFIG = """\
[user]
name = Test
email = test@example.org
[gc]
auto = 0
[maintenance]
auto = false
[core]
fsync = none
[advice]
detachedHead = false
"""
_TOOLS = ("CLAUDE_", "CODEX_", "COPILOT_", "CURSOR_", "VSCODE_")
_PREFIXES = ("GIT_", "KB_", "XDG_", "OPENAI_", "ANTHROPIC_", "OLLAMA_", *_TOOLS)


def isolate(home, monkeypatch):
    home.mkdir(parents=True)
    (home / ".gitconfig").write_text(_GITCONFIG)
    for name in list(os.environ):
        if name.startswith(_PREFIXES) or name in (
            "APPDATA",
            "CI",
            "EMAIL",
            "HF_HOME",
            "COLUMNS",
            "LINES",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(home.parent))
    monkeypatch.setenv("KB_DEBUG", "1")
    return home


@dataclass
class Result:
    status: int
    out: str
    err: str


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=main", *options)
        return repo

    def clone(self, name, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(self.path.parent / name))
        return Repo(self.path.parent / name)

    @property
    def knowledge(self):
        return Repo(self.path / ".knowledge")

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout.strip()

    def kb(self, *arguments, status=0):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            result = Result(run(["-C", str(self.path), *arguments]), out.getvalue(), err.getvalue())
        assert status in (None, result.status), result
        return result

    def spawn(self, *arguments):
        command = [*KB, "-C", str(self.path), *arguments]
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def json(self, command, *arguments, status=0):
        return json.loads(self.kb(command, "--json", *arguments, status=status).out)

    def read(self, path):
        return (self.path / path).read_bytes().decode()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Change files")
        return self.git("rev-parse", "HEAD")

    def replace(self, path, old, new):
        """Edits one file and commits it."""
        text = self.read(path)
        assert old in text, text
        return self.commit({path: text.replace(old, new)})

    def refs(self):
        return self.git("for-each-ref")

    def records(self, *options):
        """By the path of their source, or by title if they have none."""
        results = self.json("list", *options)["results"]
        return {record["sources"][0]["path"] if record["sources"] else record["title"]: record for record in results}

    def record(self, source):
        return self.records("--pending")[source]

    def id(self, source):
        return self.record(source)["id"]

    def edit_record(self, source, old, new):
        """As a person would, in .knowledge/."""
        self.knowledge.replace(self.record(source)["file"], old, new)

    def record_text(self, source):
        return self.knowledge.read(self.record(source)["file"])

    def pending(self):
        changes = self.json("review")["changes"]
        return {
            change["source"]["path"] if change["source"] else change["title"]: change["change"] for change in changes
        }

    def rescan(self):
        self.kb("scan")
        return self.pending()

    def settle(self):
        self.kb("scan")
        self.kb("approve", "--all")

    def edges(self, *options):
        return {(edge["from"], edge["kind"], edge["to"]) for edge in self.json("graph", *options)["edges"]}

    def search(self, *arguments):
        """The sources of the hits, best first."""
        return [
            hit["sources"][0]["path"] if hit["sources"] else hit["title"]
            for hit in self.json("search", *arguments)["results"]
        ]
