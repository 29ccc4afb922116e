"""The commands, their JSON and their exit statuses."""

import json
import os
import subprocess

import pytest

import kb
from tests.support.repos import KB, Repo
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES, adr
from tests.support.shop import SHOP


def test_list_and_search_give_the_contracted_keys(approved):
    for answer in (approved.json("list", "--kind", "decision"), approved.json("search", "-n", "3", "--", "orders")):
        assert answer["problems"] == []
        replaced = next(record for record in answer["results"] if record["id"] == approved.id(MONGO))
        assert (
            replaced.items()
            >= {
                "file": f"decisions/{replaced['id']}.md",
                "title": "Keep orders in MongoDB",
                "status": "superseded",
                "date": "2022-01-20",
                "current": False,
                "superseded_by": [approved.id(POSTGRES)],
                "stale": False,
            }.items()
        )
        assert replaced["sources"][0].items() >= {"path": MONGO, "quote": None}.items()


def test_a_record_says_what_was_decided_and_why(approved):
    shown = approved.json("show", "ADR-2")
    assert "move orders from MongoDB to PostgreSQL" in shown["body"]
    assert "## Why\n\nRefunds need a transaction" in shown["body"]
    assert shown["applies_to"] == ["services/orders/db.py"]
    assert "supersedes  Keep orders in MongoDB" in approved.kb("show", "use-post").out
    assert approved.kb("show", "--raw", "ADR-2").out == approved.record_text(POSTGRES)


def test_approve_and_dismiss_by_id_kind_or_source(repo):
    repo.commit({"services/shop/adr/0003-cache-prices.md": CACHE_TEXT})
    repo.kb("scan")
    assert "names 2 records" in repo.kb("approve", "ADR-3", status=2).err
    repo.kb("approve", "docs/ADR-3")
    repo.kb("dismiss", "--source", "services/", "--reason", "theirs")
    assert set(repo.pending()) == {MONGO, POSTGRES}
    assert "Nothing to approve" in repo.kb("approve", "--source", "elsewhere/").out
    repo.kb("approve", "--kind", "decision")
    assert set(repo.records()) == set(SAMPLES)
    assert "has no pending change" in repo.kb("approve", "ADR-1").err


@pytest.mark.parametrize(
    "arguments",
    [
        ["approve"],
        ["dismiss"],
        ["approve", "ADR-1", "no-such-record"],
        ["frobnicate"],
        ["dismiss", "ADR-1", "-m", "\udcff"],
        ["scan", "--preview", ""],
    ],
)
def test_a_command_that_is_not_clear_changes_nothing(scanned, arguments):
    before = scanned.refs()
    result = scanned.kb(*arguments, status=2)
    assert (result.out, scanned.refs()) == ("", before)
    assert result.err


def test_verbose_says_what_was_skipped_and_why(repo):
    repo.commit(
        {"docs/adr/template.md": adr("Title", "What we will do.", status="Proposed | Accepted", date="YYYY-MM-DD")}
    )
    assert "template.md" not in repo.kb("scan").out
    assert "skipped docs/adr/template.md: " in repo.kb("scan", "--verbose").out


def test_an_ambiguous_value_gets_a_warning_that_names_it(repo):
    repo.commit({"services/shop/adr/0001-cache-prices.md": CACHE_TEXT.replace("2024-09-30", "03/04/2024")})
    assert "03/04/2024" in repo.kb("scan").err
    assert repo.record("services/shop/adr/0001-cache-prices.md")["date"] is None


def test_settings_include_and_exclude(repo):
    repo.commit({"notes/naming.txt": "# Name things in English\n\nAll names are English words.\n"})
    repo.kb("init", "--exclude", MONGO, "--include", "notes/*.txt")
    assert set(repo.rescan()) == {POSTGRES, QUEUE, "notes/naming.txt"}
    repo.kb("approve", "--all")
    repo.kb("config", "--add", "exclude", "*queue*")
    assert repo.kb("config", "exclude").out.split() == [MONGO, "*queue*"]
    assert repo.rescan() == {QUEUE: "removed"}
    assert f"skipped {QUEUE}: kb.yaml excludes it" in repo.kb("scan", "-v").out


def test_config_keeps_comments_and_refuses_a_bad_value(approved):
    approved.knowledge.commit({"kb.yaml": "# Ours.\nformat: 1\nowner: platform\n"})
    assert "must be one of" in approved.kb("config", "review", "sometimes", status=2).err
    assert "not a branch of code" in approved.kb("config", "source_branch", "knowledge", status=2).err
    approved.kb("config", "exclude", "drafts/")
    assert approved.knowledge.read("kb.yaml") == "# Ours.\nformat: 1\nexclude:\n  - drafts/\nowner: platform\n"
    approved.kb("config", "--unset", "exclude")
    assert approved.json("config").items() >= {"exclude": [], "source_branch": "main", "embedding_url": None}.items()


def test_new_and_supersede(repo):
    repo.kb(
        "new",
        "Send mail: directly",
        "-m",
        "No queue.",
        "--why",
        "Fewer parts.",
        "--rejected",
        "Two queues",
        "--tag",
        "mail",
    )
    repo.settle()
    record = repo.json("show", "send-mail-d")
    assert (record["body"], record["tags"]) == (
        "No queue.\n\n## Why\n\nFewer parts.\n\n## Rejected\n\n- Two queues",
        ["mail"],
    )
    repo.kb("supersede", "ADR-3", "--by", record["id"])
    assert (repo.record(QUEUE)["current"], repo.record(QUEUE)["superseded_by"]) == (False, [record["id"]])
    assert "replace itself" in repo.kb("supersede", record["id"], "--by", "ADR-3", status=2).err
    assert repo.rescan() == {}


def test_a_pending_successor_retires_nothing_until_it_is_approved(approved):
    approved.commit({CACHE: CACHE_TEXT})
    approved.kb("scan")
    approved.kb("supersede", "ADR-3", "--by", "ADR-4")
    assert approved.record(QUEUE)["current"]
    approved.settle()
    assert not approved.record(QUEUE)["current"]


def test_status_counts_what_there_is(scanned):
    scanned.kb("approve", "ADR-1")
    scanned.kb("dismiss", "ADR-3")
    scanned.commit({MONGO: None})
    status = scanned.json("status")
    assert status["by_kind"]["decision"] == {name: status["counts"][name] for name in ("scope", "grounding")}
    assert status["counts"] == {
        "kind": {"decision": 1},
        "status": {"superseded": 1},
        "scope": {"technical": 1},
        "grounding": {"stated": 1},
    }
    assert (status["pending"], status["dismissed"], len(status["stale"])) == (1, 1, 1)
    assert "pending     1 (`kb review`)" in scanned.kb("status").out


def test_without_a_terminal_nothing_prompts(scanned):
    assert "Pending: 3 new." in scanned.spawn("review").communicate(timeout=60)[0]
    assert "needs a terminal" in scanned.spawn("edit", "ADR-1").communicate(timeout=60)[1]


def test_any_locale_can_print_any_record(approved, monkeypatch):
    approved.kb("new", "使用缓存", "-m", "缓存。")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert subprocess.run([*KB, "list"], cwd=approved.path, capture_output=True).returncode == 0
    listed = json.loads(subprocess.check_output([*KB, "list", "--json"], cwd=approved.path))
    assert listed["results"][-1]["title"] == "使用缓存"


def test_the_python_api_gives_what_the_commands_print(approved):
    assert kb.list_records(approved.path) == approved.json("list")
    assert kb.search("orders", approved.path) == approved.json("search", "orders")
    assert kb.show("ADR-2", approved.path) == approved.json("show", "ADR-2")
    assert kb.log(approved.path, record="ADR-2", n=1) == approved.json("log", "ADR-2", "-n", "1")
    approved.commit(SHOP | {"orders/db.py": "# see ADR-2\n"})
    approved.kb("scan")
    governing = kb.why("db.py", approved.path / "orders")
    assert governing["results"] and governing == approved.json("why", "orders/db.py")
    around = kb.graph(approved.path, service="web", pending=True)
    assert around["edges"] and around == approved.json("graph", "web", "--pending")
    with pytest.raises(kb.KbError):
        kb.search("orders", approved.path.parent)


@pytest.mark.parametrize(
    "arguments",
    [("config", "--unset"), ("config", "--add", "exclude"), ("mcp", "--allow-propose", "install", "claude")],
)
def test_an_option_that_would_be_ignored_is_refused(approved, arguments):
    assert "Usage:" in approved.kb(*arguments, status=2).err
    assert approved.git("status", "--porcelain") == ""


def test_your_own_settings_are_listed_outside_a_repository(home):
    outside = Repo(home)
    outside.kb("config", "model", "some-model")
    assert "model: some-model" in outside.kb("config").out
    assert "not in a git repository" in outside.kb("config", "exclude", status=2).err


@pytest.mark.parametrize(("command", "status"), [("review", 0), ("mcp", 2)])
def test_a_closed_standard_input_is_no_terminal(scanned, command, status):
    done = subprocess.run(
        ["sh", "-c", '"$@" <&-', "sh", *KB, command], cwd=scanned.path, capture_output=True, text=True
    )
    assert done.returncode == status
    assert "bug" not in done.stderr


def test_a_reader_that_has_gone_is_no_finding(approved):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*KB, "list"], cwd=approved.path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_closed_output_is_no_fault(approved):
    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *KB, "list"], cwd=approved.path, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")
