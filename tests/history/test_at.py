import kb
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE
from tests.support.shop import SHOP, WITH_CACHE


def test_a_commit_of_the_code_has_its_own_scan_however_late_and_no_later_one(repo, monkeypatch):
    first = repo.git("rev-parse", "HEAD")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2100000000 +0000")
    repo.settle()
    between = repo.commit({"README.md": "Hello"})
    repo.kb("dismiss", "ADR-1", "--reason", "Ancient")
    repo.commit({CACHE: CACHE_TEXT})
    repo.settle()
    assert set(repo.records("--at", first)) == {MONGO, POSTGRES, QUEUE}
    assert set(repo.records("--at", between)) == {POSTGRES, QUEUE}
    assert [len(kb.search("prices", repo.path, lexical=True, at=at)["results"]) for at in (first, None)] == [0, 1]
    assert set(repo.records("--at", "HEAD")) == {POSTGRES, QUEUE, CACHE}


def test_every_reader_takes_it(repo):
    repo.commit(SHOP)
    repo.git("tag", "20240311")
    repo.settle()
    repo.commit({"compose.yaml": WITH_CACHE})
    repo.settle()
    repo.kb("new", "Keep the storefront thin", "--decision", "No logic.", "--applies-to", "web/**")
    repo.kb("dismiss", "service-orders", "--reason", "Sold")
    then = ("--at", "20240311")
    assert repo.json("path", *then, "web", "db")["found"]
    assert not repo.json("path", "web", "db")["found"]
    assert "orders" in repo.kb("flow", *then, "POST /orders").out
    repo.kb("flow", "POST /orders", status=2)
    assert [len(repo.json("impact", *at, "web/app.py")["decisions"]) for at in (then, ())] == [0, 1]
    assert [len(repo.json("why", *at, "web/app.py")["results"]) for at in (then, ())] == [0, 1]
    assert [repo.json("status", *at)["dismissed"] for at in (then, ())] == [0, 1]
    assert "no reviewed graph as of" in repo.kb("flow", "--at", "2001-01-01", "POST /orders", status=2).err


def test_before_the_beginning_is_said_and_a_shallow_clone_does_not_pretend(approved):
    assert "Nothing had been reviewed" in approved.kb("list", "--at", "2001-01-01").err
    shallow = approved.clone("shallow", "--depth=1", "--no-single-branch")
    assert "--unshallow" in shallow.kb("list", "--at", "2001-01-01", status=2).err


def test_a_fresh_clone_knows_the_branch_by_its_plain_name(approved):
    assert len(approved.clone("fresh").records("--at", "knowledge")) == 3
