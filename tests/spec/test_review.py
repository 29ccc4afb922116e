"""`kb spec review` finds what is false or ruled out, and leaves alone what is true, new or only weighed."""

from tests.spec.designs import ADRS, findings, spec_json
from tests.support.model_server import PROSE, ModelServer

# Each line that must be found ends with the name of its check.
WRONG = """\
# Refunds

## Current architecture

- orders calls web for each order. <!-- unknown-edge -->
- The `billing` service keeps invoices. <!-- unknown-service -->
- Shoppers reach `GET /checkout`. <!-- unknown-route -->
- Money goes back through `POST /payouts`. <!-- unknown-route -->
- The code is in `orders/storeage.py`. <!-- unknown-file -->
- `cancel_order` undoes one. <!-- unknown-symbol -->

```mermaid
flowchart LR
  w["web"] --> o[orders] --> d[("db (postgres)")]
  w -->|reads| d %% unknown-edge
```

## Constraints

- Do not use Kafka.
- No new services.
- Do not change `orders/schema.sql`.

## Design

- web will read from db directly. <!-- forbidden -->
- orders imports `pymongo` for the archive. <!-- forbidden -->
- orders stores refunds in DynamoDB. <!-- rejected -->
- We will use MongoDB in orders. <!-- rejected -->
- Balances live in the session cookie. <!-- rejected -->
- We use Kafka for refund events. <!-- constraint -->
- A new `refunds` service pays out. <!-- constraint -->
- Add a column to `orders/schema.sql`. <!-- constraint -->
- Extend `orders/payouts.py` with a retry. <!-- unknown-file -->

```python
import pymongo  # forbidden
```

```mermaid
sequenceDiagram
  participant W as web
  W->>db: forbidden
  db-->>W: rows
```
"""

RIGHT = """\
# Refunds on the existing MongoDB cluster

## Background

web calls orders on `POST /orders`, and orders uses PostgreSQL. `create_order` in `orders/app.py:9` calls `save()`.
There is no `refund_order` function, and web does not call db. Replies are `application/json`, as in `Node.js`.
The microservice reads `DATABASE_URL`. Does `ledger.py` exist?

```mermaid
flowchart LR
  shopper([Shopper]) --> web --> orders
  orders -.-> payoutservice
```

## Constraints

- Do not change the API of web.
- No Redis for sessions.

## Design

Add `orders/refunds.py`, with a new `POST /refunds` and a function `refund_order`. Then extend `orders/refunds.py`.
orders calls a new payoutservice. We use PostgreSQL, not DynamoDB. orders must not import `pymongo`.
web never reads from db. web imports `pymongo` for its own cache. We use Redis for locks.

> Sales would like us to use MongoDB in orders.

## Alternatives

- orders stores refunds in DynamoDB, and web reads from db.
"""


def test_each_false_claim_and_each_ruled_out_proposal_is_found_on_its_line(shop):
    found = findings(shop, "review", WRONG)
    marked = [line for line in WRONG.split("\n") if line.endswith(("-->", "unknown-edge", "forbidden"))]
    assert [one["text"] for one in found] == marked
    assert all(one["check"] in one["text"] for one in found)
    assert "Did you mean orders/storage.py?" in [one["hint"] for one in found]
    assert {tuple(one["records"]) for one in found if one["check"] == "rejected"} == {(shop.id(list(ADRS)[1]),)}


def test_what_is_true_new_denied_or_only_weighed_is_no_finding(shop):
    assert findings(shop, "review", RIGHT, status=0) == []


def test_a_fresh_spec_is_clean_before_and_after_it_gets_its_tasks(shop):
    spec = spec_json(shop, "new", "Refund an order", "--service", "orders", "--service", "web")["id"]
    for _ in range(2):
        assert spec_json(shop, "review", spec)["findings"] == []
        assert {one["check"] for one in spec_json(shop, "lint")["findings"]} == {"open-question"}
        shop.kb("spec", "decompose", spec)


def test_the_callers_of_a_changed_route_must_be_mentioned(shop):
    design = "# Totals\n\n## Design\n\nWe rename the total in `POST /orders`.\n"
    (found,) = findings(shop, "review", design)
    assert (found["check"], found["line"]) == ("unmentioned-service", 5)
    assert found["message"].startswith("web calls orders")
    assert findings(shop, "review", f"{design}\nweb is deployed first.\n", status=0) == []


def test_a_models_finding_needs_both_quotes_and_its_failure_is_no_pass(shop):
    design = "# Refunds\n\n## Design\n\nRefunds are kept in flat files on disk.\n"
    record = shop.id(list(ADRS)[1])
    true = {"spec_quote": "kept in flat files", "record": record, "record_quote": "We use PostgreSQL"}
    wrong = [{"spec_quote": "kept in a spreadsheet"}, {"record_quote": "Files are banned here"}, {"record": "made-up"}]
    objections = [{**true, **change, "reason": "Not the store.", "confidence": 0.9} for change in ({}, *wrong)]
    with ModelServer(lambda agent, text: {"objections": objections}) as server:
        server.configure()
        (found,) = findings(shop, "review", design)
        assert (found["check"], found["line"], found["records"]) == ("model", 5, [record])
        assert "Keep orders in MongoDB" not in server.texts()[0]
        server.answer = lambda agent, text: PROSE
        shop.write({"other.md": design.replace("flat", "plain")})
        assert "did not review" in shop.kb("spec", "review", str(shop.path / "other.md"), status=2).err
