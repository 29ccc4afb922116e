"""One repository with a little of everything: rules, drift, a stale and a broken record, chats, and hostile text."""

import json

from tests.ingest.script import CENTS, CENTS_TITLE, Script, another, choose_a_store
from tests.support.model_server import ModelServer

FORGE = "https://github.com/acme/shop"
POSTGRES, MONGO = "use-postgresql-for-orders-51ba6b", "keep-orders-in-mongodb-0ef3cb"
MARKUP = '<img src="x" onerror="alert(1)"><script>alert(2)</script>'
HOSTILE_FILE = "docs/<img src=x onerror=alert(3)>.md"
SMALL_TALK = "My dentist moved the appointment to Thursday afternoon, so I will be late."
PRIVATE = ("dentist", "integer cents", "floats lost a cent")
CHOSEN = "Redis"

_HOSTILE_BODY = f"""\
{MARKUP} [run](javascript:alert(4)) [data](data:text/html,x) [up](//example.org/x) [safe](https://example.org/safe)

![picture](https://example.org/tracker.png)

```
</script>{"wide " * 60}
```
"""


def page(record_id, title, body="", **header):
    fields = {"id": record_id, "kind": "decision", "title": title, **header}
    lines = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items())
    return f"---\n{lines}---\n\n{body}\n"


def furnish(repo, home):
    """`repo` holds examples/shop."""
    repo.commit({"services/orders/refunds.py": "# See ADR-2.\nimport pymongo\n", HOSTILE_FILE: "Notes.\n"})
    repo.settle()
    repo.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo", "--applies-to", "services", "--hint", "Write SQL.")
    choose_a_store(another(home, repo, 0), CHOSEN)
    repo.kb("ingest")
    repo.kb("approve", "--all")
    sources = [{"path": HOSTILE_FILE}, {"path": "javascript:alert(5)"}]
    repo.knowledge.commit(
        {
            "decisions/hostile.md": page("hostile", MARKUP, _HOSTILE_BODY, tags=[MARKUP], sources=sources),
            "decisions/guess.md": page("guess", "Cache everything", grounding="model"),
            "decisions/torn.md": "---\nid: torn\nkind: decision\ntitle: [unclosed\n---\n",
            "facts/business-rule/returns.md": page("returns", "Returns close after a fortnight", kind="business-rule"),
            "concepts/storage.md": page("storage", "Order storage", kind="concept", members=[POSTGRES, MONGO]),
        }
    )
    _chat_with_a_model(repo, another(home, repo, 1))
    repo.commit({next(path for path in repo.records() if "cents" in path): None})
    repo.git("remote", "add", "origin", FORGE)


def _chat_with_a_model(repo, session):
    session.human(CENTS)
    session.wait(minutes=90)
    session.human(SMALL_TALK)
    script = Script()
    script.finds(CENTS_TITLE, CENTS)
    script.triages(SMALL_TALK, relevance={"label": "off-topic", "confidence": 0.95})
    with ModelServer(script) as server:
        server.configure()
        repo.kb("ingest")
