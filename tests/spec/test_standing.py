"""What does not bind is never passed on as if it did."""

from tests.spec.designs import findings, spec_json, write_spec
from tests.support.designs import adr, section

SQL = "docs/adr/0002-postgresql.md"
GUESS = "---\nid: guess\nkind: decision\ntitle: Cache all\nstatus: accepted\ngrounding: model\n---\n\nCache.\n"


def tickets(repo):
    return repo.kb("export", "jira", "refunds", "--pending", "--dry-run")


def test_a_models_record_is_not_binding_in_lint_tasks_or_a_ticket(shop):
    shop.knowledge.commit({"decisions/guess.md": GUESS})
    write_spec(shop, "## Tasks\n\n```yaml\ntasks:\n  - {id: cache, title: Cache, decisions: [guess]}\n```\n")
    sent = tickets(shop)
    assert "Decisions that bind it" not in sent.out and "does not bind" in sent.err
    assert "accepted, but from a model" in section(sent.out, "Cited, but not binding")
    assert "guess as binding, which is not so" in shop.kb("spec", "decompose", "refunds").err
    (found,) = findings(shop, "lint", "# Design\n\nWe cache [kb:guess].\n", status=0)
    assert found["check"] == "not-binding" and "from a model" in found["message"]


def test_a_rule_leaves_the_tickets_criteria_when_its_decision_is_superseded(shop):
    write_spec(shop, "## Design\n\n`orders` pays back.\n")
    spec_json(shop, "decompose", "refunds")
    assert "pymongo" in tickets(shop).out
    shop.kb("new", "Use any store", "--decision", "All are fine.", "--supersedes", shop.id(SQL))
    assert "pymongo" not in tickets(shop).out


def test_the_case_for_a_rejected_option_is_not_given_as_the_reason_against_it(shop):
    shop.commit({"docs/adr/0003-redis.md": adr("3. Keep orders in Redis", "Rejected", "The orders service caches.")})
    shop.settle()
    text = spec_json(shop, "new", "Cancel an order")["text"]
    assert "Redis~~: rejected. Its record argues: It came up." in text
