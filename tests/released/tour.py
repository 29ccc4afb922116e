"""Runs every command that has --json on the frozen shop, where each has something to say."""

import json
import shlex
import sys
from contextlib import closing

from kb.cli import output
from tests.export.jira_server import Jira
from tests.export.linear_server import Linear
from tests.export.notion_server import Notion
from tests.forges.github_stand_in import GitHubStandIn
from tests.forges.hosting import host_at
from tests.forges.stand_in import TOKEN
from tests.support.chats import ClaudeSession
from tests.support.model_server import ModelServer
from tests.support.repos import Repo

_READING = """
init
validate
doctor
index --only symbols
index --only lexical
status
list --pending
list --dismissed
search --lexical orders
search --lexical --kind code save
search --lexical --all-projects sagas
why orders/storage.py
show ADR-2
log
diff knowledge~12 knowledge
graph
graph orders
flow /checkout
path web db
impact orders/storage.py
calls
callers save
callees checkout
context orders
concepts --list
concepts orders
config
rule list
rule waivers
spec list
spec show cancel
spec lint cancel
spec review cancel
spec context 'Refund an order'
projects list
projects update
link
skills
skills PostgreSQL
profile
chats list
chats show 0c9d
chats search receipts
"""
_WRITING = """
scan --preview
scan
review --list
approve ADR-3
dismiss ADR-8 --reason Later
restore send-a-weekly-letter
ingest
chats audit
chats audit 0c9d
chats ignore 0c9d
enrich --force
enrich --show orders
why orders/storage.py
concepts --rebuild
verify --dismissed
new 'Round half up' -m 'Amounts are rounded half up.'
new 'Round down' -m 'Amounts are rounded down.' --document
supersede round-half --by ADR-5
config include docs/rfcs
rule add ADR-7 --forbid-import flask --applies-to web
check --all
rule remove ADR-7 flask
hook install
hook status
hook uninstall
mcp install claude
spec new 'Refund an order' --out ../refund.md
spec decompose ../refund.md
spec save ../refund.md
export codegraph
ui --out ../site
projects remove depot
projects add ~/depot
"""


def tour(shop, home, monkeypatch):
    """Gives each command's name, with its result."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv(
        "GIT_EDITOR", shlex.join([sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write('Always.')"])
    )
    monkeypatch.chdir(shop.path)
    shop.write({"orders/old.py": "import pymongo  # kb-allow ADR-2 the migration reads it\n"})
    shop.git("add", "--all")
    chat = ClaudeSession(home, shop.path, id="0c9d2e4a-1b3f-4a5c-8d7e-6f0a1b2c3d4e")
    chat.human("We need somewhere to keep receipts.")
    chat.asked("Where should receipts be stored?", ["S3", "PostgreSQL"], "S3", topic="Receipts")
    yield from _run(shop, _READING + _WRITING)
    with monkeypatch.context() as terminal:
        terminal.setattr(output, "has_terminal", lambda: True)
        yield from _run(shop, "edit round-half")
    shop.write({".knowledge.kb-draft/left.txt": ""})
    yield from _run(shop, "doctor\ndoctor --fix")
    yield from _with_trackers(shop, monkeypatch)
    yield from _with_a_forge(shop, monkeypatch)
    with ModelServer(lambda agent, text: {"objections": []}) as model:
        model.configure()
        yield from _run(shop, "spec review --dry-run cancel\nspec review cancel\nruns")


def _with_trackers(shop, monkeypatch):
    for kind in (Linear, Jira, Notion):
        with closing(kind()) as server:
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            yield from _run(shop, shlex.join(["export", server.name, "cancel"]))


def _with_a_forge(shop, monkeypatch):
    remote = Repo.create(shop.path.with_name("remote.git"), "--bare")
    shop.git("remote", "add", "origin", remote.path.as_uri())
    shop.git("push", "--quiet", "origin", "main")
    forge = GitHubStandIn(remote)
    for name, value in {"SERVER_URL": "https://github.com", "API_URL": forge.origin, "TOKEN": TOKEN}.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    host_at(shop, remote, "https://github.com/acme/shop")
    try:
        yield from _run(shop, "sync --push\npropose\nci init github --install kb-knowledge --offline")
    finally:
        forge.stop()


def _run(shop, script):
    for words in filter(None, map(shlex.split, script.splitlines())):
        result = shop.kb(*words, "--json", status=None)
        assert result.status in (0, 1), (words, result)
        yield " ".join(words[: 2 if words[0] in _GROUPS else 1]), json.loads(result.out)


_GROUPS = ("chats", "ci", "export", "hook", "mcp", "projects", "rule", "spec")
