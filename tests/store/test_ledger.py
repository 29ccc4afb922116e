"""Review rule 1: the ledger tells a person's work from kb's, field by field."""

import pytest

from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES, adr

RENAMED = "docs/adr/0003-mail.md"


def test_an_untouched_field_follows_its_source(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    assert approved.rescan() == {QUEUE: "changed"}
    assert approved.records()[QUEUE]["status"] == "accepted"
    approved.kb("approve", "--all")
    assert approved.records()[QUEUE]["status"] == "deprecated"
    assert approved.record(QUEUE)["sources"][0]["blob"] == approved.git("rev-parse", f"main:{QUEUE}")


def test_an_edited_field_stays_while_the_others_follow(approved):
    approved.edit_record(QUEUE, "title: Send mail through a queue", "title: Queue all mail")
    assert approved.rescan() == {}
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.settle()
    assert (approved.record(QUEUE)["title"], approved.record(QUEUE)["status"]) == ("Queue all mail", "deprecated")


def test_the_reviewer_is_told_when_the_source_changes_an_edited_field(approved):
    approved.edit_record(QUEUE, "status: accepted", "status: proposed")
    approved.replace(QUEUE, "Accepted", "Deprecated")
    assert "the edit stands" in approved.kb("scan").err
    assert approved.json("review")["changes"][0]["overruled"] == ["status"]
    approved.kb("approve", "--all")
    assert approved.record(QUEUE)["status"] == "proposed"
    assert approved.kb("scan").err == ""


def test_a_deleted_field_stays_deleted(approved):
    approved.edit_record(QUEUE, "date: 2024-06-25\n", "")
    approved.replace(QUEUE, "2024-06-25", "2024-06-26")
    approved.settle()
    assert approved.record(QUEUE)["date"] is None


def test_keys_comments_line_endings_and_the_file_name_survive_a_rescan(approved):
    """Only the lines of the changed field, and of the blob that it came from, differ."""
    old_file, old_blob = approved.record(QUEUE)["file"], approved.git("rev-parse", f"main:{QUEUE}")
    text = approved.record_text(QUEUE).replace("kind:", "owner: [mail]   # ask them\n# A remark.\nkind:")
    text = f"{text}\nA paragraph of our own.\n".replace("\n", "\r\n")
    approved.knowledge.commit({old_file: None, "decisions/mail/ours.md": text})
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.settle()
    expected = text.replace("accepted", "deprecated").replace(old_blob, approved.git("rev-parse", f"main:{QUEUE}"))
    assert approved.knowledge.read("decisions/mail/ours.md") == expected
    assert not (approved.knowledge.path / old_file).exists()


def test_a_deleted_record_is_dismissed_until_it_is_restored(approved):
    approved.edit_record(QUEUE, "title: Send mail through a queue", "title: Queue all mail")
    approved.knowledge.commit({approved.record(QUEUE)["file"]: None})
    approved.replace(QUEUE, "Accepted", "Deprecated")
    assert approved.rescan() == {}
    approved.kb("restore", "ADR-3")
    assert approved.records()[QUEUE]["title"] == "Queue all mail"
    assert approved.rescan() == {QUEUE: "changed"}


def test_a_record_and_its_entry_go_together_when_the_source_is_gone(approved):
    record_id = approved.id(QUEUE)
    approved.commit({QUEUE: None})
    assert approved.rescan() == {QUEUE: "removed"}
    assert QUEUE in approved.records()
    approved.kb("approve", "--all")
    assert record_id not in approved.git("ls-tree", "-r", "knowledge")


@pytest.mark.parametrize("addition", ["owner: mail\n", "# Still true.\n"])
def test_an_edited_record_outlives_its_source_as_stale(approved, addition):
    approved.edit_record(QUEUE, "kind:", f"{addition}kind:")
    approved.commit({QUEUE: None})
    assert approved.rescan() == {}
    assert approved.records()[QUEUE]["stale"]
    assert approved.search("shoppers") == [QUEUE]


@pytest.mark.parametrize("content", [b"\x00\x01\x02" * 99, b"x" * 3_000_000], ids=["binary", "huge"])
def test_an_unreadable_source_is_reported_and_changes_nothing(approved, content):
    """It is the replaced document that states the supersession, so the successor's record depends on it too."""
    approved.commit({MONGO: content})
    assert f"warning: {MONGO}:1: " in approved.kb("scan").err
    assert approved.pending() == {}
    assert not approved.record(MONGO)["stale"]


@pytest.mark.parametrize(
    "change", [{QUEUE: None}, {QUEUE: SAMPLES[QUEUE].replace("Accepted", "Rejected")}, {CACHE: CACHE_TEXT}]
)
def test_a_pending_change_goes_when_its_cause_does(approved, change):
    approved.commit(change)
    assert approved.rescan()
    approved.commit({path: f"{SAMPLES[path]}\nA closing remark.\n" if path in SAMPLES else None for path in change})
    assert approved.rescan() == {}
    assert "proposal" not in approved.refs()


@pytest.mark.parametrize(
    "change",
    [
        {QUEUE: SAMPLES[QUEUE].replace("Send mail through a queue", "Queue all mail")},
        {QUEUE: None, RENAMED: SAMPLES[QUEUE]},
        {QUEUE: None, RENAMED: SAMPLES[QUEUE].replace("Send mail through a queue", "Queue all mail")},
        {QUEUE: None, RENAMED: adr("3. Send mail through a queue", "All of this has been written anew.")},
    ],
    ids=["retitled", "renamed", "both", "renamed and rewritten"],
)
def test_the_id_outlives_a_new_title_or_name(approved, change):
    record_id, path = approved.id(QUEUE), list(change)[-1]
    approved.commit(change)
    assert approved.rescan() == {path: "changed"}
    assert approved.id(path) == record_id


def test_renumbering_does_not_swap_two_records(approved):
    queue_id = approved.id(QUEUE)
    approved.commit({QUEUE: CACHE_TEXT, CACHE: SAMPLES[QUEUE]})
    assert approved.rescan() == {QUEUE: "new", CACHE: "changed"}
    assert approved.id(CACHE) == queue_id


def test_an_unrelated_document_does_not_take_a_vanished_id(approved):
    approved.commit({QUEUE: None, CACHE: CACHE_TEXT})
    assert approved.rescan() == {QUEUE: "removed", CACHE: "new"}


def test_a_scan_leaves_alone_what_a_person_or_another_pass_wrote(approved):
    approved.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    approved.knowledge.replace(f"ledger/{approved.id(QUEUE)}.yaml", "producer: decisions", "producer: chats")
    approved.commit({QUEUE: None})
    assert approved.rescan() == {}
    assert set(approved.records()) == {*SAMPLES, "Review on Fridays"}


def test_a_record_whose_entry_was_deleted_is_not_proposed_twice(approved):
    approved.knowledge.commit({f"ledger/{approved.id(POSTGRES)}.yaml": None})
    assert approved.rescan() == {}


def test_entries_of_a_log_keep_their_ids_when_one_is_added_above(repo):
    def entry(name):
        return f"## Use {name}\n\nDate: 2024-01-05\n\nStatus: accepted\n\nDecision: We will use {name}.\n\n"

    repo.commit({"DECISIONS.md": "# Decisions\n\n" + entry("Redis") + entry("Kafka") + entry("Vault")})
    repo.settle()
    repo.replace("DECISIONS.md", "## Use Redis", f"{entry('Nginx')}## Use Redis")
    assert [(change["change"], change["title"]) for change in repo.json("scan")["changes"]] == [("new", "Use Nginx")]
    assert repo.records("--stale") == {}
    assert [hit["title"] for hit in repo.json("search", "Kafka")["results"]] == ["Use Kafka"]
