"""A shop with decisions and rules, for tests that check a design or break it into tasks."""

import json

MONGO = """\
# 1. Keep orders in MongoDB

## Status

Superseded by [ADR-2](0002-postgresql.md)

## Decision

We use MongoDB for orders.
"""

POSTGRES = """\
---
applies_to: [orders/**]
rules:
  - forbid_import: pymongo
    hint: Use storage.save.
  - forbid_edge: web -> db
---
# 2. Use PostgreSQL for orders

## Status

Accepted

## Decision

We use PostgreSQL rather than DynamoDB.

## Rejected alternatives

- Keep balances in the session cookie: shoppers could change them.
"""

ADRS = {"docs/adr/0001-mongodb.md": MONGO, "docs/adr/0002-postgresql.md": POSTGRES}


def write_spec(repo, body, services="[web, orders]"):
    """Commits it to the knowledge, as a merge of its pull request would."""
    header = f"---\nid: refunds\nkind: spec\ntitle: Add refunds\nservices: {services}\n---\n\n"
    repo.knowledge.commit({"specs/refunds.md": header + body})


def spec_json(repo, *arguments, status=0):
    return json.loads(repo.kb("spec", *arguments, "--json", status=status).out)


def findings(repo, command, text, *options, status=1):
    """For a hand-written file. Each has the `text` of its line."""
    repo.write({"design.md": text})
    found = spec_json(repo, command, str(repo.path / "design.md"), *options, status=status)["findings"]
    return [{**one, "text": text.split("\n")[one["line"] - 1]} for one in found]
