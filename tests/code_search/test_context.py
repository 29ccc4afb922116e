"""The code that `kb context` offers."""

from kb.index.symbols import session
from tests.support.shop import SHOP

TASK = "save orders in the orders service"


def code_in(answer):
    return [item["id"] for item in answer["items"] if item["section"] == "code"]


def test_a_service_that_the_task_names_comes_first_even_while_it_waits_for_review(repo, monkeypatch):
    repo.commit(SHOP)
    repo.kb("scan")
    pending = code_in(repo.json("context", "--pending", TASK))
    assert pending[0].startswith("orders/")

    repo.kb("approve", "--all")
    looks, refresh = [], session.refresh
    monkeypatch.setattr(session, "refresh", lambda *given, **named: looks.append(refresh(*given, **named)))
    assert code_in(repo.json("context", TASK)) == pending
    assert len(looks) == 1
