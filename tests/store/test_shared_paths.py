"""Records are merged by id, and none is lost where two ids meet at one path."""

import pytest

from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, QUEUE


def _record(record_id):
    return f"---\nid: {record_id}\nkind: decision\ntitle: {record_id}\n---\n\nSo be it.\n"


@pytest.fixture
def reviewing(approved):
    """A proposal is checked out, and the knowledge has moved on since it was made."""
    approved.commit({CACHE: CACHE_TEXT})
    approved.kb("scan")
    approved.knowledge.commit({"decisions/next.md": _record("logging")})
    approved.knowledge.git("switch", "--quiet", PROPOSAL)
    return approved


def test_two_people_who_chose_one_file_name_both_keep_their_record(reviewing):
    reviewing.knowledge.commit({"decisions/next.md": _record("tracing")})
    reviewing.kb("approve", "--all")
    records = reviewing.records()
    assert {"logging", "tracing"} <= records.keys()
    assert records["logging"]["file"] == "decisions/next.md"
    assert reviewing.pending() == {}


@pytest.mark.parametrize("new_id", ["a-queue", "z-queue"])
def test_a_record_that_was_given_another_id_stays(reviewing, new_id):
    reviewing.edit_record(QUEUE, reviewing.id(QUEUE), new_id)
    reviewing.kb("approve", "--all")
    assert reviewing.records()[QUEUE]["id"] == new_id


def test_a_copy_that_still_has_the_id_does_not_remove_the_original(reviewing):
    file, text = reviewing.record(QUEUE)["file"], reviewing.record_text(QUEUE)
    reviewing.knowledge.commit({"decisions/a-copy.md": f"{text}\nA new thought.\n"})
    reviewing.kb("new", "Tracing", "-m", "So be it.")
    assert reviewing.knowledge.read(file) == text
    assert "and so has decisions/a-copy.md" in reviewing.kb("validate", status=1).out


def test_a_record_is_not_approved_over_one_whose_move_stays_pending(reviewing):
    file, text = reviewing.record(QUEUE)["file"], reviewing.record_text(QUEUE)
    reviewing.knowledge.commit({file: _record("tracing"), "decisions/moved.md": text})
    assert "can be approved only with" in reviewing.kb("approve", "tracing", status=None).err
    assert reviewing.records()[QUEUE]["file"] == file
    reviewing.kb("approve", "--all")
    assert [reviewing.records()[name]["file"] for name in (QUEUE, "tracing")] == ["decisions/moved.md", file]
