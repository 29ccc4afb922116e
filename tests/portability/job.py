"""The main job, on a repository whose names are as awkward as its system allows."""

import contextlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.support.repos import KB, Repo
from tests.support.samples import adr

FOLDER = "Zoë's shop 店"
TITLE = "Cache the café's prices"
CAFE = "docs/adr/0001-café 缓存.md"
PRICES = "services/café/prix_été.py"

FILES = {
    CAFE: adr(f"1. {TITLE}", "We will cache the prices of crème brûlée for one minute. 缓存一分钟。"),
    "docs/adr/0002-queue.md": adr("2. 邮件走队列", "We will send mail through a queue."),
    PRICES: "def coût():\n    return 1\n\n\ndef total():\n    return coût()\n",
    "services/café/Dockerfile": "FROM python:3.12\n",
    "compose.yaml": (
        "services:\n  aux:\n    build: services/café\n    environment:\n      DB: postgres://nul:5432/shop\n"
        "  nul:\n    image: postgres:16\n"
    ),
}


def awkward_repository(parent):
    repo = Repo.create(parent / FOLDER)
    # Its warning would name a file that is not UTF-8.
    repo.git("config", "core.safecrlf", "false")
    write_if_the_disk_allows(repo, b"docs/adr/0003-caf\xe9.md", adr("3. Keep logs", "We will keep logs."))
    write_if_the_disk_allows(repo, b"old/caf\xe9.py", "x = 1\n")
    repo.commit(FILES)
    return repo


def write_if_the_disk_allows(repo, name, text):
    """Few take a name that is not UTF-8."""
    with contextlib.suppress(OSError, UnicodeDecodeError):
        repo.write({os.fsdecode(name): text})


class Started:
    """kb as a process of its own, which is where a locale shows."""

    def __init__(self, repo, environment=None):
        self.repo = repo
        self.environment = os.environ | (environment or {})

    def run(self, *command, status=0):
        done = subprocess.run(command, cwd=self.repo.path, env=self.environment, capture_output=True, input=b"")
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return done

    def kb(self, *arguments, status=0):
        return self.run(*KB, *arguments, status=status).stdout.decode()

    def json(self, command, *arguments, status=0):
        return json.loads(self.kb(command, "--json", *arguments, status=status))


class InProcess(Started):
    """Much quicker."""

    def kb(self, *arguments, status=0):
        return self.repo.kb(*arguments, status=status).out


def scan_and_read(user):
    user.kb("scan")
    user.kb("approve", "--all")
    (hit,) = user.json("search", "--lexical", "--kind", "decision", "-n", "1", "brûlée")["results"]
    assert (hit["title"], hit["sources"][0]["path"], hit["stale"]) == (TITLE, CAFE, False)
    calls = user.json("calls")["edges"]
    assert [(edge["from"]["name"], edge["to"]) for edge in calls] == [("total", {"path": PRICES, "name": "coût"})]


def show_and_export(user):
    assert [(edge["from"], edge["to"]) for edge in user.json("graph")["edges"]] == [("aux", "nul")]
    with tempfile.TemporaryDirectory(suffix=FOLDER) as site:
        user.kb("ui", "--out", site)
        assert (Path(site) / "index.html").is_file()
    assert user.repo.git("status", "--porcelain") == user.repo.knowledge.git("status", "--porcelain") == ""


def break_a_rule(user):
    """Leaves the offending change staged."""
    user.kb("rule", "add", "ADR-1", "--forbid-import", "redis", "--applies-to", "services/café/**")
    user.repo.write({PRICES: "import redis\r\n"})
    write_if_the_disk_allows(user.repo, b"services/caf\xc3\xa9/\xe9t\xe9.py", "import os\n")
    user.repo.git("add", "--all")
    violations = user.json("check", "--staged", status=1)["violations"]
    assert [(found["path"], found["line"]) for found in violations] == [(PRICES, 1)]
