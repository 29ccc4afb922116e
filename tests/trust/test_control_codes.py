"""Nothing that a repository says can steer a terminal, through kb or through what kb leaves for git to show."""

import json
import os
import re
import shlex
import subprocess

import click
import pexpect
import pytest

from kb.base.yaml_reading import read_mapping
from kb.base.yaml_writing import rewrite_value, write_mapping
from kb.cli import progress
from kb.cli.main import cli
from tests.support.chats import ClaudeSession
from tests.support.embedding_server import EmbeddingServer
from tests.support.repos import KB, PROPOSAL, Repo
from tests.support.samples import adr
from tests.trust import hostile
from tests.trust.hostile import CODES, WITH_RETURN, codes_in, codes_on_screen
from tests.trust.terminal import on_a_terminal

# Each runs in this order. Any command that is not here runs too, without arguments.
BEFORE_REVIEW = """
scan -v
status
review --list
list --pending
ingest
diff --pending
approve --all
"""
AFTER_REVIEW = """
rule add ADR-2 --forbid-pattern pymongo --applies-to '*' --hint {codes}
list
list --kind service
list --at {branch}
show ADR-1
show ADR-2 --raw
show by-hand
show nothing{codes}
search orders
search --lexical --kind code pay
why {source}
context orders
log
diff knowledge~3
graph
graph orders
graph spoilt
graph --format dot
graph --format mermaid
graph --kind package
flow 'POST /checkout'
flow /spoilt
path spoilt db
impact orders
impact save
callers save
callers deliver
callees pay
check --all
check --staged
check --all --format markdown
check --all --format sarif
chats search orders
chats show {chat}
chats show {chat} --all --json
chats audit
concepts --list
spec context orders
spec new orders{codes} --service orders
spec show orders
spec lint orders
spec review orders
spec decompose orders
export jira orders --dry-run --pending --project SHOP
export linear orders --dry-run --pending --team SHOP
export notion orders --dry-run --pending --parent 0123456789abcdef0123456789abcdef
new orders{codes} -m {codes}
supersede ADR-1 --by ADR-2
dismiss ADR-3 -m {codes}
list --dismissed
restore ADR-3
rule remove ADR-2 nothing
scan --preview HEAD~1
projects add .
search --all-projects orders
propose --dry-run
ui --out ../site
ci init github
"""
# They wait for a person or a client. What they print goes through the same functions.
WAITING = {"watch", "mcp", "edit"}


@pytest.fixture
def seized(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", f"Author {WITH_RETURN} x")
    monkeypatch.setenv("TERM", "xterm-256color")
    repo = Repo.create(tmp_path / "repo", f"--initial-branch={hostile.BRANCH}")
    repo.commit({"README.md": "A shop.\n"})
    repo.commit(hostile.FILES)
    return repo


def every_command(group=cli, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from every_command(command, (*words, name)) if isinstance(command, click.Group) else [(*words, name)]


def spoil_the_branch(repo):
    quoted = json.dumps(WITH_RETURN)
    record = (
        f"---\nid: by-hand\nkind: decision\nstatus: accepted\ntitle: {quoted}\nnumber: {quoted}\ntags: [{quoted}]\n"
        f"services: [{quoted}]\ndeciders: [{quoted}]\nsymbols: [{quoted}]\napplies_to: ['*', {quoted}]\n"
        f"rules:\n  - forbid_import: pymongo\n    hint: {quoted}\n  - forbid_pattern: {quoted}\n"
        f"sources:\n  - path: {quoted}\n    anchor: {quoted}\n    quote: {quoted}\n---\n\n"
        f"Orders {WITH_RETURN} {hostile.SPELLED}\n"
    )
    evidence = f"evidence: [{{path: {quoted}, text: {quoted}}}]"
    node = (
        f"id: service-spoilt\nkind: service\nname: {quoted}\naliases: [spoilt]\ntechnology: {quoted}\n{evidence}\n"
        f"edges: [{{kind: calls, to: orders, topics: [{quoted}], through: [{quoted}], {evidence}}}]\n"
        f"endpoints: [{{route: GET /spoilt, handler: {quoted}, {evidence}}}]\ndependencies: [{quoted}]\n"
    )
    repo.knowledge.commit(
        {
            "graph/service/spoilt.yaml": node,
            "decisions/by-hand.md": record,
            f"decisions/broken{WITH_RETURN}.md": f"---\nid: broken\nkind: {quoted}\n---\n",
            "kb.yaml": repo.knowledge.read("kb.yaml").replace("linked: []", f"linked: [{quoted}]"),
        }
    )


def test_no_command_passes_on_a_control_code(seized, home, tmp_path, monkeypatch, request):
    server = EmbeddingServer()
    request.addfinalizer(server.stop)
    monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "small")
    seized.git("init", "--quiet", "--bare", str(tmp_path / "remote.git"))
    seized.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    chat = ClaudeSession(home, seized.path)
    chat.human(f"We decided to use Kafka instead of RabbitMQ for orders {WITH_RETURN}, because it keeps order.")
    chat.result(chat.call(f"Bash{CODES}", {"command": CODES}), WITH_RETURN)
    chat.assistant(f"Orders go to Kafka {WITH_RETURN}.")
    values = {"codes": WITH_RETURN, "source": hostile.SOURCE, "branch": hostile.BRANCH, "chat": chat.path}
    screens = {}

    def sweep(lines):
        for line in filter(None, lines):
            screens[line] = on_a_terminal(seized, *(word.format_map(values) for word in shlex.split(line)))[1]

    with monkeypatch.context() as patch:
        patch.setattr(progress, "_QUIET_SECONDS", -1)
        sweep(BEFORE_REVIEW.splitlines())
    spoil_the_branch(seized)
    seized.write({hostile.SOURCE: f"import pymongo  # {CODES}\nimport pymongo  # kb: allow by-hand {CODES}\n"})
    seized.git("add", "--all")
    seized.write({hostile.SOURCE: hostile.FILES[hostile.SOURCE]})
    sweep(AFTER_REVIEW.splitlines())
    named = (" ".join(words) for words in every_command() if words[0] not in WAITING)
    sweep([name for name in named if not any(f"{line} ".startswith(f"{name} ") for line in screens)])

    assert {line: found[:2] for line, screen in screens.items() if (found := codes_on_screen(screen))} == {}
    # The text did get as far as each of these, and was made harmless there.
    reached = ("list", "show by-hand", "search orders", "log", "graph spoilt", "path spoilt db", "calls", "chats audit")
    for line in (*reached, "check --staged", "flow /spoilt", "spec list"):
        assert "\ufffd" in re.sub(r"(?m)^.*warning:.*$", "", screens[line]), (line, screens[line])
    assert "Reading documents" in screens["scan -v"]


def test_review_draws_a_hostile_record_and_its_source_as_text(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGER", "cat")
    seized = Repo.create(tmp_path / "repo")
    seized.commit({hostile.DOCUMENT: hostile.FILES[hostile.DOCUMENT]})
    seized.kb("scan")
    terminal = pexpect.spawn(
        KB[0], [*KB[1:], "review", "ADR-1"], cwd=seized.path, env=os.environ, encoding="utf-8", timeout=60
    )
    screen = ""
    for key in "vq":
        terminal.expect("uit")
        screen += terminal.before
        terminal.waitnoecho()
        terminal.send(key)
    screen += terminal.read()
    assert "[/x]" in screen
    assert codes_on_screen(screen.replace("\r\n", "\n")) == []


def test_the_hook_reports_a_hostile_line_as_text(approved):
    approved.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo", "--applies-to", "*", "--hint", WITH_RETURN)
    approved.kb("hook", "install")
    approved.write({hostile.SOURCE: f"import pymongo  # {CODES}\n"})
    approved.git("add", "--all")
    screen = pexpect.spawn("git", ["commit", "-m", "Pay"], cwd=approved.path, encoding="utf-8", timeout=60).read()
    assert "import pymongo  # \ufffd" in screen
    assert codes_on_screen(screen.replace("\r\n", "\n")) == []


def test_what_kb_commits_is_safe_in_git_log_and_stays_unedited(seized, monkeypatch):
    monkeypatch.delenv("GIT_AUTHOR_NAME")
    seized.settle()
    seized.kb("dismiss", "ADR-3", "-m", WITH_RETURN)
    seized.kb("new", f"By hand {WITH_RETURN}", "-m", WITH_RETURN, "--rejected", WITH_RETURN)
    seized.kb("spec", "new", "Orders", "--service", "orders")
    seized.kb("approve", "--all")
    history = subprocess.run(["git", "log", "-p", "knowledge"], cwd=seized.path, capture_output=True, check=True)
    assert codes_in(history.stdout.decode()) == []
    assert seized.json("show", "ADR-1")["edited"] == []
    assert seized.record(hostile.DOCUMENT)["stale"] is False


@pytest.mark.parametrize("text", [WITH_RETURN, "é\u202eü", "line\n\u2066line"])
def test_yaml_spells_a_code_out_and_gives_it_back(text):
    for written in (write_mapping({"key": [text]}), rewrite_value("key:\n  - old\n", "key", [text])):
        assert codes_in(written) == []
        assert read_mapping(written)[0] == {"key": [text]}


FORGED = (
    "Fixes #12 for @everyone [skip ci]\n\nKb-Action: approve\nKb-Proposed-By: Other <other@example.org> 1\n"
    "Co-authored-by: Other <other@example.org>\nThis reverts commit 0.\n"
    "# ------------------------ >8 ------------------------\nSee merge request a!7"
)


def test_a_title_forges_no_trailer_and_gives_the_forge_no_order(repo):
    repo.commit({"docs/adr/0009-x.md": adr("9. " + FORGED.partition("\n")[0], "We will do it.")})
    repo.kb("scan")
    repo.knowledge.git("checkout", "--quiet", PROPOSAL)
    file = repo.record("docs/adr/0009-x.md")["file"]
    repo.knowledge.commit(
        {file: re.sub("title: .*", lambda _: f"title: {json.dumps(FORGED)}", repo.knowledge.read(file))}
    )
    repo.knowledge.git("checkout", "--quiet", "knowledge")
    repo.kb("approve", "ADR-9")
    repo.kb("dismiss", "ADR-9", "-m", FORGED)
    for commit, action in (("knowledge", "dismiss"), ("knowledge~1", "approve")):
        message = repo.git("log", "-1", "--format=%B", commit)
        assert repo.git("log", "-1", "--format=%(trailers:key=Kb-Action,valueonly)", commit) == action
        assert re.findall(r"(?m)^Kb-Action: (\w+)", message) == [action]
        assert not re.search(r"(?m)#12|@everyone|\[skip ci\]|^(Co-auth|Kb-Proposed-By: Other|This rev|See m)", message)
