"""What holds while a successor's file cannot be read."""

import pytest

from tests.support.pages import page
from tests.web.knowledge import knowledge

BROKEN = {"decisions/new.md": "---\nid: [\n---\n"}


@pytest.fixture
def known(tmp_path):
    return knowledge(tmp_path, page("old", "Use cash", rules=[{"forbid_import": "cards"}]))


def test_a_decision_stays_replaced_while_its_successor_is_broken(known):
    known.commit(page("new", "Use cards", supersedes=["old"]))
    known.commit(BROKEN)
    known.commit({"decisions/new.md": "---\nstill: [\n---\n"})
    old = known.records()["Use cash"]
    assert (old["current"], old["replaced_by_broken"]) == (False, ["new"])
    assert "replaced by new, whose file is broken" in known.kb("search", "--lexical", "cash").out
    assert "new replaced it" in known.kb("rule", "list").out
    known.git("switch", "--orphan", "main")
    known.commit({"README.md": "A shop"})
    known.write({"pay.py": "import cards\n"})
    known.git("add", "pay.py")
    known.kb("check", "--staged", status=0)


@pytest.mark.parametrize(
    "last_before_the_break",
    [page("new", "Use cards"), page("new", "Use cards", supersedes=["old"], status="proposed"), dict.fromkeys(BROKEN)],
)
def test_a_broken_file_retires_nothing_that_it_had_let_go_of(known, last_before_the_break):
    known.commit(page("new", "Use cards", supersedes=["old"]))
    known.commit(last_before_the_break)
    known.commit(BROKEN)
    assert known.records()["Use cash"]["current"]
