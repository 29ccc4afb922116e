"""What a command must not keep to itself."""

import pytest

from kb.base.bullets import without_bullets
from kb.base.repository import Repository
from kb.base.text import clipped
from kb.store.authoring import Draft
from kb.store.suggestions import suggest
from kb.store.transaction import Writer
from kb.web.markdown import plain_opening
from tests.support.repos import Repo
from tests.support.samples import SAMPLES
from tests.support.shop import SHOP


def test_a_decision_that_only_a_model_stated_is_said_to_be_hidden_until_a_person_vouches(approved):
    draft = Draft(title="Encode events as Avro", date=None, decision="Events are Avro.", grounding="model")
    written = Writer(Repository(approved.path)).run(lambda store: suggest(store, draft))
    assert "answers leave it out" in approved.kb("review", "--list").out
    assert f"kb edit {written.id}" in approved.kb("approve", "--all").err
    assert "--grounding model" in approved.kb("search", "--lexical", "avro").err
    approved.knowledge.replace(written.file, "grounding: model", "grounding: stated")
    assert approved.search("--lexical", "avro") == ["Encode events as Avro"]


def test_each_command_that_writes_says_what_was_in_the_way(tmp_path):
    repo = Repo.create(tmp_path / "code")
    repo.commit(SAMPLES | {".knowledge/notes.txt": "Ours"})
    repo.kb("scan")
    for command in (
        "approve --all",
        "dismiss ADR-3 --reason no",
        "restore ADR-3",
        "supersede ADR-3 --by ADR-2",
        "rule add ADR-2 --forbid-import pymongo",
        "config exclude notes",
    ):
        assert repo.kb(*command.split()).err.count("is not kb's") == 1, command


def test_a_flow_asked_of_a_service_offers_commands_that_work(tmp_path):
    repo = Repo.create(tmp_path / "shop")
    repo.commit(SHOP)
    repo.settle()
    route = repo.kb("flow", "orders", status=2).err.split('kb flow "')[1].partition('"')[0]
    assert route in repo.kb("flow", route, "--service", "orders").out


@pytest.mark.parametrize(
    ("passage", "line"),
    [
        ("- It is fast.\n- It is ours - mostly.", "It is fast. It is ours - mostly."),
        ("**Reasons:**\n\n* speed\n  * of `get`\n* price", "**Reasons:** speed; of `get`; price"),
    ],
)
def test_a_list_reads_as_a_sentence_on_one_line(passage, line):
    assert clipped(without_bullets(passage), 100) == line


def test_an_opening_in_bold_loses_both_of_its_marks():
    assert plain_opening("**The form wins.** Always:\n- here\n- there", "Forms") == "The form wins. Always: here; there"
