"""kb's one comment on a pull request of code."""

import json

import pytest

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.review.posting import post_comment


@pytest.fixture
def post(repo):
    return lambda body, number=5, **options: post_comment(Repository(repo.path), body, number, **options)


@pytest.mark.parametrize("product", ["github", "enterprise", "gitlab"])
def test_it_is_updated_in_place_on_whichever_page_it_is(serve, post, product):
    forge = serve(product)
    for _ in range(5):
        forge.add_note(5, "Looks good.")
    url = post("One violation.")
    assert post("All is well.") == post("All is well.") == url
    assert url.endswith(str(forge.notes[-1].id))
    assert [note.body.splitlines()[-1] for note in forge.notes] == [*["Looks good."] * 5, "All is well."]
    assert len(forge.writes()) == 2


@pytest.mark.parametrize("is_app", [False, True])
def test_somebody_elses_copy_of_it_is_left_alone(forge, post, is_app):
    forge.is_app = is_app
    post("One violation.", 4)
    copy = forge.add_note(5, forge.notes[0].body, author=99)
    post("Two violations.")
    post("All is well.")
    assert copy.body.endswith("One violation.")
    assert len(forge.notes) == 3


def test_it_can_be_told_only_to_update(github, post):
    assert post("All is well.", create=False) is None
    url = post("One violation.")
    assert post("All is well.", create=False) == url
    assert [note.body.splitlines()[-1] for note in github.notes] == ["All is well."]


def test_a_lost_reply_makes_no_second_comment(forge, post):
    forge.lose_reply("POST")
    assert post("One violation.")
    assert len(forge.notes) == 1


def test_a_comment_that_never_arrived_is_an_error(github, post):
    github.fail("POST", 502)
    with pytest.raises(KbError, match="HTTP 502"):
        post("One violation.")


def test_a_long_one_is_cut_between_lines(github, post):
    post("- `größer` is forbidden\n" * 5000)
    assert "is forbidden\n\nThe rest is too long" in github.notes[0].body


@pytest.mark.parametrize("variable", ["GITHUB_REF", "GITHUB_EVENT_PATH", "CI_MERGE_REQUEST_IID"])
def test_its_number_comes_from_the_job(github, post, monkeypatch, tmp_path, variable):
    with pytest.raises(KbError, match="which pull request"):
        post("One violation.", None)
    (event := tmp_path / "event.json").write_text(json.dumps({"pull_request": {"number": 12}}))
    values = {"GITHUB_REF": "refs/pull/12/merge", "GITHUB_EVENT_PATH": str(event), "CI_MERGE_REQUEST_IID": "12"}
    monkeypatch.setenv(variable, values[variable])
    post("One violation.", None)
    assert github.notes[0].number == 12


def test_a_remote_that_is_no_forge(remote, post):
    with pytest.raises(KbError, match="no forge"):
        post("One violation.")


def test_a_check_keeps_one_comment_and_starts_none_for_nothing(approved, forge):
    check = ("check", "--diff", "main", "--comment", "--pull-request", "12")
    approved.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo")
    approved.git("switch", "--quiet", "--create", "feature")
    approved.commit({"notes.txt": "Nothing that a decision governs.\n"})
    approved.kb(*check)
    assert forge.notes == []
    approved.commit({"services/orders/db.py": "import pymongo\n"})
    approved.kb(*check, status=1)
    assert ["1 new violation" in note.body for note in forge.notes] == [True]
    approved.commit({"services/orders/db.py": "import psycopg\n"})
    approved.kb(*check)
    assert ["no new violations" in note.body for note in forge.notes] == [True]


def test_a_comment_that_fails_hides_no_violation(approved, github):
    approved.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo")
    approved.commit({"services/orders/db.py": "import pymongo\n"})
    github.fail("POST", 502)
    assert "HTTP 502" in approved.kb("check", "--diff", "HEAD~", "--comment", "--pull-request", "12", status=1).err
