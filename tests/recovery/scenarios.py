"""Each writing command, with what gives it real work to do."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.support.chats import ClaudeSession
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES, adr
from tests.support.shop import SHOP, WITH_CACHE

RETRIES = "docs/adr/0005-retry-payments.md"
COMMITTED_EDIT, UNCOMMITTED_EDIT, DRAFT = "Reports moved as well.", "Ask about the archive.", "drafts/idea.md"
CHAT = "5b1f0c1e-7a52-4c7e-9d0a-3e6f2b8c4d11"
EDITOR = """sh -c 'grep -q Lately "$0" || echo "Lately it holds up well." >> "$0"'"""


class Scenario(NamedTuple):
    # Words, among which `{queue}` and the like stand for the ids of records.
    command: str
    prepare: Callable | None = None
    # Starts from a repository with no knowledge.
    fresh: bool = False
    key: str | None = None
    # For a command that fills caches: readers whose answers show what is in them.
    readers: tuple[str, ...] = ()


def start_code(repo):
    repo.commit({**SAMPLES, **SHOP})
    remote = repo.path.parent / "remote.git"
    repo.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", str(remote))
    repo.git("remote", "add", "origin", remote.as_uri())
    # What kills a client does not kill its server.
    detached = "perl -MPOSIX -e 'setsid; exec @ARGV' git-receive-pack"
    repo.git("config", "remote.origin.receivepack", detached)
    repo.git("push", "--quiet", "--set-upstream", "origin", "main")
    repo.git("branch", "feature")


def start_knowledge(repo):
    """Reviewed records with a committed edit, and two more that wait."""
    repo.settle()
    repo.edit_record(POSTGRES, "We will move", f"{COMMITTED_EDIT} We will move")
    repo.kb("sync", "--push")
    repo.commit({CACHE: CACHE_TEXT, RETRIES: adr("5. Retry payments", "We will retry a payment three times.")})
    repo.kb("scan")
    records = repo.records("--pending")
    sources = {"mongo": MONGO, "postgres": POSTGRES, "queue": QUEUE, "cache": CACHE}
    repo.ids = {name: records[source]["id"] for name, source in sources.items()}


def leave_work_in_hand(repo):
    repo.write({"orders/refunds.py": "def refund():\n    pass\n"})
    repo.git("add", "orders/refunds.py")
    if repo.knowledge.path.exists():
        file = f"decisions/{repo.ids['mongo']}.md"
        repo.knowledge.write({file: f"{repo.knowledge.read(file)}\n{UNCOMMITTED_EDIT}\n", DRAFT: "Half a thought\n"})
        repo.knowledge.git("add", DRAFT)


def _after(*commands):
    def prepare(repo):
        for command in commands:
            repo.kb(*command.format(**repo.ids).split())

    return prepare


def _changed_code(repo):
    repo.commit({QUEUE: SAMPLES[QUEUE].replace("Accepted", "Deprecated"), "compose.yaml": WITH_CACHE})


def _changed_and_scanned(repo):
    _changed_code(repo)
    repo.kb("scan")


def _team_has_knowledge(repo):
    other = _teammate(repo)
    other.settle()
    other.kb("sync", "--push")


def _teammate(repo):
    remote = repo.path.parent / "remote.git"
    repo.git("clone", "--quiet", "--template=", remote.as_uri(), str(remote.with_name("teammate")))
    return type(repo)(remote.with_name("teammate"))


def _both_sides_moved(repo):
    other = _teammate(repo)
    other.kb("new", "Log as JSON", "-m", "Every service logs JSON.")
    other.edit_record(QUEUE, "every message", "each message")
    other.kb("sync", "--push")
    repo.kb("approve", repo.ids["cache"])


def record_chat(repo):
    session = ClaudeSession(os.environ["HOME"], repo.path, CHAT)
    session.human("Help me choose how to store sessions.")
    session.asked("Which store should hold sessions?", {"Redis": "Fast expiry", "PostgreSQL": "One less"}, "Redis")


def _ingested_chat(repo):
    record_chat(repo)
    repo.kb("ingest")


def _spec_copy(repo):
    repo.kb("spec", "new", "Refund orders", "--out", str(repo.path.parent / "spec.md"))
    copy = repo.path.parent / "spec.md"
    text = re.sub(
        r"(?m)^(## .*equirements.*)$", r"\1\n\n- R1: The orders service must refund an order.", copy.read_text()
    )
    copy.write_text(f"{text}\nRefunds are rare.\n")


def _saved_spec(repo):
    _spec_copy(repo)
    repo.kb("spec", "save", str(repo.path.parent / "spec.md"))


def _own_hook(repo):
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\necho mine\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)


def _installed_hook(repo):
    _own_hook(repo)
    repo.kb("hook", "install")


def _other_server(repo):
    repo.write({".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}\n'})


def _project_with_news(repo):
    repo.kb("projects", "add", (repo.path.parent / "remote.git").as_uri())
    repo.kb("approve", "--all")
    repo.kb("sync", "--push")


def _two_projects(repo):
    other = type(repo).create(repo.path.parent / "billing", "--template=")
    other.commit({**SHOP, POSTGRES: SAMPLES[POSTGRES]})
    other.settle()
    for project in (repo, other):
        repo.kb("projects", "add", str(project.path))


def _embedding_endpoint(repo):
    repo.kb("config", "embedding_model", "words")
    repo.kb("config", "embedding_url", Path(os.environ["HOME"]).parents[1].joinpath("endpoint").read_text())


def _related_decisions(repo):
    topics = ("Back up PostgreSQL orders", "Partition PostgreSQL orders", "Replicate PostgreSQL orders")
    repo.commit(
        {f"docs/adr/001{n}-orders.md": adr(title, f"We will {title.lower()}.") for n, title in enumerate(topics)}
    )
    repo.settle()


_RULE = "rule add {postgres} --forbid-import pymongo"
_SEARCHES = ("search --json refunds", "search --json --kind code save", "calls --json")

SCENARIOS = {
    "init": Scenario("init", fresh=True),
    "init-from-remote": Scenario("init", _team_has_knowledge, fresh=True),
    "first-scan": Scenario("scan", fresh=True),
    "scan": Scenario("scan", _changed_code),
    "approve": Scenario("approve --all", _changed_and_scanned),
    "dismiss": Scenario("dismiss {cache} {queue} --reason Outdated"),
    "restore": Scenario("restore {queue}", _after("dismiss {queue} --reason Outdated")),
    "review": Scenario("review", key="a"),
    "new": Scenario("new Logging -m JSON --date 2025-01-01"),
    "new-document": Scenario("new Logging -m JSON --date 2025-01-01 --document", _related_decisions),
    "edit": Scenario("edit {queue}", key="\n"),
    "supersede": Scenario("supersede {queue} --by {postgres}"),
    "rule-add": Scenario(_RULE),
    "rule-remove": Scenario("rule remove {postgres} pymongo", _after(_RULE)),
    "config": Scenario("config exclude vendor/**"),
    "config-personal": Scenario("config jira_project SHOP"),
    "sync": Scenario("sync", _both_sides_moved),
    "sync-push": Scenario("sync --push", _both_sides_moved),
    "propose": Scenario("propose"),
    "ingest": Scenario("ingest", record_chat),
    "chats-ignore": Scenario(f"chats ignore {CHAT}", _ingested_chat),
    "enrich": Scenario("enrich"),
    "concepts": Scenario("concepts", _related_decisions),
    "verify": Scenario("verify"),
    "spec-new": Scenario("spec new Refunds"),
    "spec-save": Scenario("spec save ../spec.md", _spec_copy),
    "spec-decompose": Scenario("spec decompose refund-orders", _saved_spec),
    "projects-add": Scenario("projects add {remote}"),
    "projects-add-team": Scenario("projects add --team ../billing", _two_projects),
    "projects-update": Scenario(
        "projects update", _project_with_news, readers=("search --json --all-projects prices",)
    ),
    "projects-remove": Scenario("projects remove billing", _two_projects),
    "link": Scenario("link", _two_projects),
    "profile": Scenario("profile", _two_projects),
    "hook-install": Scenario("hook install", _own_hook),
    "hook-uninstall": Scenario("hook uninstall", _installed_hook),
    "ci-init": Scenario("ci init github --install kb-knowledge==0.1.0 --owner @team"),
    "mcp-install": Scenario("mcp install claude", _other_server),
    "index": Scenario("index", _embedding_endpoint, readers=_SEARCHES),
    "export": Scenario("export codegraph", readers=("calls --json",)),
    "ui-out": Scenario("ui --out ../site"),
}
