"""What users stored with a released version opens, whole, in this one."""

import json

import pytest

from kb.portfolio.folder import portfolio_folder
from tests.released.stored import FORMATS, answer, unpack


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def shop(folder, home):
    return unpack(folder, home)


def without_additions(now, then):
    """A later version may add keys."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [without_additions(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_it_gives_the_answers_that_it_gave_and_reading_changes_nothing(shop, folder):
    refs = shop.refs()
    assert shop.json("validate")["problems"] == []
    for question, then in json.loads((folder / "answers.json").read_text("utf-8")).items():
        assert without_additions(answer(shop, question), then) == then, question
    assert shop.search("--lexical", "why not an event store?")[0] == "docs/adr/0002-sql.md"
    assert shop.refs() == refs


def test_a_scan_keeps_its_edits_dismissals_and_proposals(shop):
    shop.settle()
    records = shop.records()
    assert "docs/adr/0004-weekly.md" not in records
    assert records["docs/adr/0003-saga.md"]["status"] == records["docs/adr/0008-utc.md"]["status"] == "accepted"
    edited = shop.record_text("docs/adr/0005-cents.md")
    assert "title: Count money in whole cents  # agreed in review\nowner: payments\n" in edited
    assert "status: accepted" in edited
    assert [one["reason"] for one in shop.json("verify", "--dismissed", status=1)["dismissed"]] == [
        "The move is planned."
    ]


def test_its_rules_still_stop_a_commit(shop):
    shop.write({"orders/refunds.py": "import pymongo\n"})
    shop.git("add", "--all")
    assert "Use storage." in shop.kb("check", "--staged", status=1).out


def test_a_deleted_link_between_projects_stays_deleted(shop):
    deleted, *kept = sorted(portfolio_folder().glob("links/*.yaml"))
    deleted.unlink()
    shop.kb("link")
    assert not deleted.exists()
    assert kept and all(file.exists() for file in kept)
