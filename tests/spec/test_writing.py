import json
import shutil

import pytest

from kb.base.repository import Repository
from kb.spec.document import cited_in, open_spec, store_section
from kb.store.store import Store
from kb.store.transaction import Writer
from tests.support.designs import FILES, TITLE, adr, section
from tests.support.model_server import ModelServer, error
from tests.support.repos import Repo
from tests.support.settled import copy_of, settled_template

SQL = "docs/adr/0002-sql.md"
BINDING = "Decisions that bind it"


@pytest.fixture(scope="module")
def designed(tmp_path_factory):
    return settled_template(tmp_path_factory, FILES)


@pytest.fixture
def shop(designed, tmp_path):
    return copy_of(designed, tmp_path / "shop")


def spec(repo, *arguments):
    return json.loads(repo.kb("spec", *arguments, "--json").out)


def edit(repo, spec_id, old, new):
    repo.kb("spec", "show", spec_id, "--out", "copy.md")
    text = repo.read("copy.md")
    assert old in text
    repo.write({"copy.md": text.replace(old, new, 1)})
    return spec(repo, "save", "copy.md")


def supersede_sql(repo):
    repo.kb("new", "Use SQLite", "--decision", "It is small.", "--supersedes", repo.id(SQL))


def drafting(texts):
    return lambda agent, text: {"sections": [{"heading": name, "text": one} for name, one in texts.items()]}


def test_a_spec_shows_the_system_and_cites_only_what_binds(shop):
    shop.commit({"docs/adr/0005-new.md": adr("5. Unreviewed", "Accepted", "The orders service is rewritten.")})
    shop.kb("scan")
    written = spec(shop, "new", TITLE)
    text = written["text"]
    assert written["services"] == ["orders", "web"]
    assert written["cites"] == cited_in(text) == [shop.id(SQL)]
    assert "```mermaid" in section(text, "Current architecture")
    assert "has the table `refunds`" in text
    assert "-> orders: POST /orders" in text and "def create_order()" in text
    binding, _, proposed = section(text, BINDING).partition("### Only proposed")
    assert "Use PostgreSQL" in binding and "Run sagas" in proposed
    assert not any(title in binding for title in ("MongoDB", "sagas", "weekly", "Unreviewed"))
    assert "made-up" in binding and "<img" not in binding
    rejected = section(text, "Options already rejected")
    assert "An event store" in rejected and "~~ADR-1: Keep orders in MongoDB~~: superseded by ADR-2" in rejected
    assert "What does `web` do if `orders` fails" in section(text, "Risks")


def test_the_same_command_changes_nothing_before_or_after_approval(shop):
    first, refs = spec(shop, "new", TITLE), shop.refs()
    shutil.rmtree(shop.path / ".git" / "kb")
    assert spec(shop, "new", TITLE)["text"] == first["text"]
    assert shop.refs() == refs
    assert "No version" in shop.kb("spec", "show", first["id"], "--approved", status=2).err
    shop.kb("approve", first["id"])
    refs, again = shop.refs(), spec(shop, "new", first["id"])
    assert (again["pending"], again["changed"], shop.refs()) == (False, False, refs)
    supersede_sql(shop)
    newer = spec(shop, "new", TITLE)
    assert shop.id(SQL) not in newer["text"] and "Use SQLite" in section(newer["text"], BINDING)
    assert spec(shop, "show", first["id"], "--approved")["text"] == first["text"]
    assert "changed since approval" in shop.kb("spec", "list").out


def test_edits_and_tasks_survive_regeneration(shop):
    first = spec(shop, "new", TITLE)
    spec_id, asked = first["id"], section(first["text"], "Constraints")
    assert edit(shop, spec_id, asked, "Do not change web.")["sections"] == ["Constraints"]
    edit(shop, spec_id, "## Rollout", "## Launch")
    edit(shop, spec_id, "  - web\n", "")
    writer = Writer(Repository(shop.path))
    assert writer.run(lambda store: store_section(store, spec_id, "## Tasks", "None yet."))
    assert not writer.run(lambda store: store_section(store, spec_id, "## Constraints", "Overwritten."))
    for _ in range(2):
        again = spec(shop, "new", TITLE)
        assert again["services"] == ["orders"]
    sections = open_spec(Store(Repository(shop.path)), spec_id[:8]).sections
    assert (sections["## Constraints"], sections["## Tasks"]) == ("Do not change web.", "None yet.")
    assert "## Launch" in sections and "## Rollout" not in sections
    assert "| `web` | Calls `orders`" in sections["## Impact on other services"]


def test_an_old_copy_undoes_nothing_and_is_never_written_over(shop):
    spec_id = spec(shop, "new", TITLE, "--out", "copy.md")["id"]
    shop.write({"copy.md": shop.read("copy.md").replace("## Risks\n", "## Risks\n\nMoney.\n").replace("\n", "\r\n")})
    shop.write({"clash.md": shop.read("copy.md").replace("**ADR-2", "**The ADR-2")})
    assert "left alone" in shop.kb("spec", "show", spec_id, "--out", "copy.md", status=2).err
    supersede_sql(shop)
    spec(shop, "new", TITLE)
    assert BINDING in shop.kb("spec", "save", "clash.md", status=2).err
    assert spec(shop, "save", "copy.md")["sections"] == ["Risks"]
    text = spec(shop, "show", spec_id)["text"]
    assert "Money." in text and "Use SQLite" in text and "copy_of" not in text


def test_requirements_and_named_services_are_remembered(shop):
    shop.write({"prd.md": "## Goal\n\nEach issue of the newsletter has a coupon.\n"})
    first = spec(shop, "new", "Coupons", "--prd", "prd.md")
    assert first["services"] == ["newsletter"]
    assert section(first["text"], "Requirements").startswith("> ## Goal")
    named = spec(shop, "new", "Coupons", "--service", "web")
    assert named["services"] == ["web"]
    assert spec(shop, "new", "Coupons")["text"] == named["text"]
    whole = spec(shop, "new", "--existing")
    assert whole["services"] == ["newsletter", "orders", "web"] and "Proposed design" not in whole["text"]


def test_a_spec_takes_the_teams_form(shop):
    design = "---\nowner: team\n---\n\n# {}\n\n## Summary\n\nA.\n\n## Design\n\nB.\n\n## Security\n\nC.\n"
    shop.commit({f"docs/design/{name}.md": design.format(name) for name in ("search", "login", "export")})
    shop.kb("scan")
    shop.kb("approve", "--all")
    text = spec(shop, "new", TITLE)["text"]
    places = [text.index(f"\n## {name}\n") for name in ("Summary", "Current architecture", "Design", "Security")]
    assert places == sorted(places)
    assert "**owner:** TBD" in text and "Proposed design" not in text
    assert "What changes in `orders`" in section(text, "Design")


def test_bad_requests_write_nothing(shop):
    shop.write({"empty.md": "", "image.png": b"\x89PNG\0\0\0\x01\x02"})
    refs = shop.refs()
    for arguments, message in (
        ([" "], "needs a title"),
        ([TITLE, "--service", "order"], "Did you mean orders?"),
        ([TITLE, "--service", "db"], "no service"),
        ([TITLE, "--prd", "gone.md"], "Cannot read"),
        ([TITLE, "--prd", "empty.md"], "is empty"),
        ([TITLE, "--prd", "image.png"], "image.png:1"),
        ([TITLE, "--pattern", "nothing"], "No reviewed pattern"),
    ):
        assert message in shop.kb("spec", "new", *arguments, status=2).err
    assert "No service has the words" in shop.kb("spec", "new", "Zebras", "--dry-run").err
    assert shop.refs() == refs


def test_what_got_in_the_way_of_the_branch_is_told(shop):
    shop.git("worktree", "remove", "--force", ".knowledge")
    shop.write({".knowledge/mine.txt": "Not kb's.\n"})
    assert "is not checked out there" in shop.kb("spec", "new", TITLE).err


def test_without_a_reviewed_graph_it_says_what_to_do(tmp_path):
    repo = Repo.create(tmp_path / "bare")
    repo.commit({SQL: adr("2. Use PostgreSQL", "Accepted", "All data is in SQL.")})
    assert "Run `kb scan`" in repo.kb("spec", "new", TITLE, status=2).err
    repo.kb("scan")
    repo.kb("approve", "--all")
    written = spec(repo, "new", TITLE)
    assert "no reviewed graph" in section(written["text"], "Current architecture")
    assert written["cites"] == [repo.id(SQL)]


def test_a_model_drafts_from_what_context_shows_and_its_citations_are_checked(shop):
    first, sql, mongo = spec(shop, "new", TITLE), shop.id(SQL), shop.id("docs/adr/0001-mongo.md")
    edit(shop, first["id"], section(first["text"], "Constraints"), "Ship by May.")
    edit(shop, first["id"], "## Context\n", "## Context\n\nMy own words.\n")
    answers = {
        "Proposed design": f"One transaction [kb:{sql}].\n## Tasks\n![x](http://x.test/a.png)\n```",
        "Risks": f"See [kb:{mongo}].",
        "Rollout": "See [kb:invented].",
        "Context": "Not asked for.",
    }
    with ModelServer(drafting(answers)) as server:
        server.configure()
        shown = spec(shop, "context", TITLE)
        spec(shop, "new", TITLE, "--dry-run")
        assert not server.requests
        written = spec(shop, "new", TITLE)
        assert server.texts() == [shown["text"]]
    assert server.requests[0].body["messages"][0]["content"] == shown["instructions"]
    assert "Ship by May." in shown["text"] and "My own words." in shown["text"]
    assert "MongoDB" not in shown["text"] and "sagas" not in shown["text"]
    text = written["text"]
    assert written["drafted"] == ["Proposed design"] and {"Risks", "Rollout"} <= set(written["open"])
    assert section(text, "Proposed design").startswith("_Drafted by a model")
    assert "\n## Tasks" not in text and "](http" not in text and "Not asked for" not in text
    assert any(mongo in note for note in written["notes"]) and mongo not in text
    assert spec(shop, "new", TITLE, "--no-model")["text"] == text
    supersede_sql(shop)
    assert spec(shop, "new", TITLE, "--no-model")["drafted"] == []


def test_a_failing_model_leaves_the_questions_and_the_budget_holds(shop):
    plain = spec(shop, "new", TITLE)
    with ModelServer(lambda agent, text: error(400, "No.")) as server:
        server.configure()
        failed = spec(shop, "new", TITLE)
    assert failed["text"] == plain["text"]
    assert any("The model drafted nothing" in note for note in failed["notes"])
    budget = spec(shop, "context", TITLE)["tokens"] - 50
    cut = spec(shop, "context", TITLE, "--max-tokens", str(budget))
    assert cut["tokens"] <= budget and cut["left_out"] and shop.id(SQL) in cut["text"]
    assert "Raise --max-tokens" in shop.kb("spec", "context", TITLE, "--max-tokens", "10", status=2).err


def test_approving_a_specs_own_decision_does_not_change_the_spec(shop):
    first = spec(shop, "new", TITLE)
    edit(shop, first["id"], section(first["text"], "Decisions"), "- Cancel an order only before it ships.")
    shop.kb("approve", first["id"])
    shop.kb("approve", "--all")
    assert "only before it ships" in shop.kb("list").out
    assert not spec(shop, "new", TITLE)["changed"]
    assert f"{TITLE}  approved" in shop.kb("spec", "list").out
    assert "only before it ships" in section(spec(shop, "new", "Cancel an order by phone")["text"], BINDING)


def test_odd_titles_get_a_specs_id_and_stay_text_in_tickets(shop):
    assert spec(shop, "new", "ギフトカード")["id"].startswith("spec-")
    spec_id = spec(shop, "new", "Pay [now](https://x.test) [kb:nothing]", "--service", "web")["id"]
    sent = shop.kb("export", "jira", spec_id, "--pending", "--dry-run", "--json")
    assert "x.test" in sent.out and '"href": "https://x.test"' not in json.dumps(json.loads(sent.out))
    assert "cites nothing" not in sent.err


def test_files_are_found_from_where_dash_c_points(shop):
    spec(shop, "new", TITLE, "--out", "copy.md")
    for command in ("lint", "review", "show"):
        shop.kb("spec", command, "copy.md")
    shop.kb("spec", "decompose", "copy.md", "--out", "tasks.yaml")
    assert "build-orders" in shop.read("tasks.yaml")
    assert TITLE in shop.kb("export", "notion", "copy.md", "--pending", "--dry-run").out
