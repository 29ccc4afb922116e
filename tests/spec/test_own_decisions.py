"""An approved spec's own decisions are proposed once, and what it only cites never is."""

from tests.spec.designs import ADRS, spec_json, write_spec

LEDGER = "- Keep refunds in an append-only ledger, because auditors need each step.\n"
DECISIONS = f"""\
## Design

We chose polling over webhooks because the bank has none. A refund takes a day.

## Decisions

{LEDGER}- Use PostgreSQL for orders.
- Orders stay in one database, as ADR-2 says.
- **Refunds are final** [kb:some-record]
  - We chose this rule because of fraud.
- It is also easier to build.
- Should we refund shipping?

## Alternatives

- We chose cheques over transfers because they are cheap.
"""


def from_specs(repo):
    results = repo.json("list", "--pending", "--kind", "decision")["results"]
    return {one["title"]: one for one in results if one["sources"][0]["path"] not in ADRS}


def test_a_scan_proposes_them_once_and_a_dismissal_holds(shop):
    write_spec(shop, DECISIONS)
    shop.kb("scan")
    found = from_specs(shop)
    assert sorted(found) == ["Keep refunds in an append-only ledger", "Use polling over webhooks"]
    assert {(one["sources"][0]["path"], one["pending"]) for one in found.values()} == {("spec:refunds", True)}
    shop.kb("dismiss", found["Use polling over webhooks"]["id"], "--reason", "Too small")
    shop.kb("approve", "--all")
    refs = shop.refs()
    shop.kb("scan")
    assert shop.refs() == refs
    assert [(one["pending"], one["stale"]) for one in from_specs(shop).values()] == [(False, False)]
    shop.kb("validate")

    shop.knowledge.replace("specs/refunds.md", LEDGER, "")
    assert [one["stale"] for one in from_specs(shop).values()] == [True]
    shop.kb("scan")
    assert [one["change"] for one in from_specs(shop).values()] == ["removed"]


def test_approving_the_spec_proposes_them_and_a_fresh_spec_has_none(shop):
    spec = spec_json(shop, "new", "Refund an order", "--service", "orders")["id"]
    shop.kb("approve", spec)
    assert from_specs(shop) == {}
    other = spec_json(shop, "new", "Pay out", "--service", "orders")["id"]
    shop.knowledge.git("switch", f"knowledge-proposal/spec-{other}")
    shop.knowledge.replace(f"specs/{other}.md", "## Decisions\n", "## Decisions\n\n- Pay refunds out weekly.\n")
    shop.knowledge.git("switch", "knowledge")
    assert from_specs(shop) == {}
    assert "from approved specs" in shop.kb("approve", other).err
    assert list(from_specs(shop)) == ["Pay refunds out weekly"]


def test_a_sync_proposes_those_of_a_spec_that_was_merged_elsewhere(shop):
    clone = shop.clone("clone")
    clone.kb("sync")
    write_spec(shop, DECISIONS)
    clone.kb("sync")
    assert len(from_specs(clone)) == 2


def test_a_models_draft_decides_nothing_until_a_person_takes_its_mark_off(shop):
    decisions = "- Refund to the same card, because of fraud.\n\n## Design\n\nWe chose polling because it is simple.\n"
    write_spec(shop, f"## Decisions\n\n_Drafted by a model, `m`. Check it, and then delete this line._\n\n{decisions}")
    shop.kb("scan")
    assert list(from_specs(shop)) == ["Use polling"]
    write_spec(shop, f"## Decisions\n\n{decisions}")
    shop.kb("scan")
    assert "Because of fraud." in shop.kb("show", from_specs(shop)["Refund to the same card"]["id"], "--pending").out
