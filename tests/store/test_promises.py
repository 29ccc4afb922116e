"""What kb promises about the branch, each against real git."""

import shutil

import pytest

from tests.support.repos import PROPOSAL, Repo
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES, adr


def test_deleting_the_caches_loses_nothing(approved):
    approved.kb("dismiss", "ADR-3", "--reason", "not ours")
    before = approved.records(), approved.search("orders")
    shutil.rmtree(approved.path / ".git" / "kb")
    assert (approved.records(), approved.search("orders")) == before
    assert approved.rescan() == {}


def test_nothing_reaches_a_reader_until_it_is_approved(scanned):
    assert scanned.records() == {}
    answer = scanned.json("search", "queue")
    assert answer["results"] == []
    assert any("Only unreviewed records" in note for note in answer["notes"])
    assert all(record["pending"] for record in scanned.records("--pending").values())
    assert scanned.search("--pending", "queue") == [QUEUE]
    assert "not been reviewed" in scanned.kb("show", "ADR-3", status=2).err


def test_stock_git_is_enough_to_approve(scanned):
    scanned.knowledge.git("merge", PROPOSAL)
    assert set(scanned.records()) == set(SAMPLES)
    assert scanned.rescan() == {}
    assert PROPOSAL not in scanned.refs()


def test_the_proposal_stays_mergeable_after_part_of_it_is_settled(scanned):
    scanned.kb("approve", "ADR-1")
    scanned.kb("dismiss", "ADR-3", "--reason", "not ours")
    scanned.knowledge.git("merge", "--ff-only", PROPOSAL)
    assert set(scanned.records()) == {MONGO, POSTGRES}


def test_two_clones_write_identical_bytes(repo, monkeypatch):
    other = repo.clone("elsewhere")
    trees = set()
    for seed, clone in enumerate([repo, other]):
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        assert clone.spawn("scan", "--offline").communicate()[1] == ""
        trees.add(clone.git("rev-parse", f"{PROPOSAL}^{{tree}}"))
    assert len(trees) == 1


@pytest.mark.parametrize("stage", ["scanned", "approved"])
def test_no_change_in_the_facts_moves_no_ref(stage, request):
    repo = request.getfixturevalue(stage)
    repo.replace(QUEUE, "some upkeep", "a little upkeep")
    repo.commit({"services/mail/worker.py": "pass\n"})
    before = repo.refs()
    repo.kb("scan")
    assert repo.refs() == before
    assert not repo.record(QUEUE)["stale"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("## Status", "## STATUS").replace("Accepted", "ACCEPTED").encode(),
        lambda text: text.replace("2024-03-11", "11 March 2024").encode(),
    ],
    ids=["crlf", "bom", "utf-16", "utf-16 unmarked", "windows-1252", "case", "date"],
)
def test_a_document_saved_another_way_gives_the_same_record(repo, save):
    text = adr("4. Serve the café’s menu", "We will serve the café’s menu for 5 € a month.")
    repo.commit({CACHE: text})
    repo.settle()
    repo.commit({CACHE: save(text)})
    assert repo.rescan() == {}
    assert repo.record(CACHE)["title"] == "Serve the café’s menu"


def test_kb_leaves_the_users_work_alone(repo):
    repo.write({"services/orders/db.py": "stashed\n"})
    repo.git("stash")
    repo.write({"staged.txt": "staged\n"})
    repo.git("add", "staged.txt")
    repo.write({"services/orders/db.py": "edited\n", CACHE: CACHE_TEXT})

    def state():
        questions = [
            ("status", "--porcelain"),
            ("stash", "list"),
            ("diff",),
            ("diff", "--cached"),
            ("rev-parse", "HEAD"),
        ]
        return [repo.git(*question) for question in questions]

    before = state()
    repo.settle()
    assert state() == before
    assert CACHE not in repo.records()


def test_nothing_is_pushed(repo, remote):
    before = remote.refs()
    repo.settle()
    repo.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    assert remote.refs() == before


def test_a_preview_writes_nothing(repo):
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({CACHE: CACHE_TEXT})

    def everything():
        return {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}

    before = everything()
    assert len(repo.json("scan", "--preview")["changes"]) == 4
    assert len(repo.json("scan", "--preview", "main")["changes"]) == 3
    assert everything() == before


def test_a_record_is_stale_when_its_source_changes_or_goes(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.commit({MONGO: None})
    records = approved.records()
    assert records[QUEUE]["stale_reason"] == f"{QUEUE} has changed: status"
    assert records[MONGO]["stale_reason"] == f"{MONGO} is gone"
    assert not records[POSTGRES]["stale"]
    assert set(approved.records("--stale")) == {QUEUE, MONGO}
    approved.settle()
    assert approved.records("--stale") == {}


def test_commits_name_their_records_and_the_code(approved):
    message = approved.git("log", "-1", "--format=%an%n%B", "knowledge")
    assert message.startswith("Test\nApprove 3 new decisions")
    assert f"Kb-Record: {approved.id(QUEUE)}" in message
    assert f"Kb-Code-Commit: {approved.git('rev-parse', 'main')}" in message


def test_commits_are_signed_if_the_user_signs(repo, tmp_path):
    signer = tmp_path / "signer"
    signer.write_text(
        "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\n"
        "printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n'\n"
    )
    signer.chmod(0o755)
    repo.git("config", "gpg.program", str(signer))
    repo.git("config", "commit.gpgSign", "yes")
    repo.settle()
    for commit in repo.git("rev-list", "knowledge").split():
        assert "gpgsig" in repo.git("cat-file", "commit", commit)


def test_a_link_out_of_the_repository_is_not_followed(repo, tmp_path):
    (tmp_path / "outside.md").write_text(CACHE_TEXT)
    (repo.path / CACHE).symlink_to(tmp_path / "outside.md")
    repo.commit({})
    assert set(repo.rescan()) == set(SAMPLES)


def test_stored_text_cannot_steer_a_terminal(approved):
    approved.edit_record(QUEUE, "title: Send mail through a queue", 'title: "Send \\e]0;owned\\a mail"')
    approved.edit_record(QUEUE, "Checkout hangs", "Checkout \x1b]0;owned\x07 hangs")
    for command in (["list"], ["show", "ADR-3"], ["show", "--raw", "ADR-3"], ["search", "mail"], ["list", "--json"]):
        printed = approved.kb(*command).out
        assert "owned" in printed
        assert not {"\x1b", "\x07"} & set(printed)


def test_a_repository_without_decisions_is_no_error(tmp_path):
    repo = Repo.create(tmp_path / "plain")
    repo.commit({"README.md": "# A program\n\nIt runs.\n"})
    assert "Found 0 decisions" in repo.kb("scan").out
    assert "Nothing to approve" in repo.kb("approve", "--all").out
    assert (repo.records(), repo.search("anything"), repo.json("index")["records"]) == ({}, [], 0)
