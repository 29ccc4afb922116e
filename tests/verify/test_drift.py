"""`kb verify` holds decisions against the code."""

import shlex

from tests.support.model_server import REFUSAL, ModelServer
from tests.support.samples import adr
from tests.verify.projects import COMPOSE, ORDERS, SYSTEM, checks, drift, places, settled

PYTHON = {"requirements.txt": "flask\nhttpx\n", "app/main.py": "import httpx\n"}


def test_a_rejected_store_is_cited_wherever_the_decision_holds_and_nowhere_else(tmp_path):
    aside = {
        "services/catalog/requirements.txt": "flask\npymongo\n",
        "services/catalog/app.py": "import pymongo\n",
        "services/orders/tests/test_export.py": "import pymongo\n",
        "services/orders/vendor/odm.py": "import pymongo\n",
        "services/orders/notes.py": '"""Once:\nimport pymongo\n"""\n',
        "services/orders/export.py": "import pymongo  # kb-allow ADR-1: it reads the archive\n",
    }
    repo = settled(tmp_path, SYSTEM | aside)
    assert drift(repo, status=0) == []
    repo.commit({"services/orders/requirements.txt": "psycopg\nmotor\n", "services/orders/a.py": "\nimport motor\n"})
    (finding,) = drift(repo)
    assert finding["records"] == [repo.id(ORDERS)]
    assert finding["sides"][0] == {
        "text": "We rejected MongoDB.",
        "record": repo.id(ORDERS),
        "path": ORDERS,
        "line": 15,
    }
    assert places(finding) == {("services/orders/requirements.txt", 2), ("services/orders/a.py", 2)}
    assert "services/orders/a.py:2  import motor" in repo.kb("verify", status=1).out


def test_an_image_counts_unless_another_service_is_its_user(tmp_path):
    compose = COMPOSE + "  mongo:\n    image: mongo:7\n"
    repo = settled(tmp_path, SYSTEM | {"compose.yaml": compose})
    assert places(*drift(repo)) == {("compose.yaml", 11)}
    repo.replace("compose.yaml", "services/catalog\n", "services/catalog\n    environment: [URL=mongodb://mongo/c]\n")
    repo.settle()
    assert drift(repo, status=0) == []


def test_a_choice_that_the_code_lacks_is_drift_only_where_there_is_such_code(tmp_path):
    documents = {
        ORDERS: adr("1. Use RabbitMQ", "Events go through it."),
        "package.json": '{"dependencies": {"x": "1"}}',
    }
    repo = settled(tmp_path, documents)
    assert drift(repo, status=0) == []
    repo.commit({"compose.yaml": "services:\n  bus:\n    image: apache/kafka:3\n"})
    (finding,) = drift(repo)
    assert (finding["check"], places(finding)) == ("chosen-unused", {("compose.yaml", 3)})
    repo.commit({"compose.yaml": "services:\n  bus:\n    image: [broken\n", "requirements.txt": "flask\npika\n"})
    assert drift(repo, status=0) == []


def test_only_reviewed_and_adopted_decisions_drift(tmp_path):
    repo = settled(tmp_path, PYTHON | {ORDERS: adr("1. Drop httpx", "We will not use httpx.", status="Proposed")})
    repo.replace(ORDERS, "Proposed", "Accepted")
    repo.kb("scan")
    assert drift(repo, status=0) == []
    assert checks(repo, "--pending") == ["rejected-in-use"]


def test_a_store_that_lost_for_one_purpose_may_serve_another(tmp_path):
    decision = adr("1. Use RabbitMQ for jobs", "We use RabbitMQ rather than Redis.")
    repo = settled(tmp_path, {ORDERS: decision, "requirements.txt": "flask\npika\nredis\n", "app.py": "import redis\n"})
    assert repo.json("verify", "--no-propose")["suggestions"] == []


def test_history_shows_a_library_that_left_and_a_rival_that_came(tmp_path):
    decision = adr("1. Calls to partners", "We use httpx. We use `stamina` for retries.")
    repo = settled(tmp_path, PYTHON | {ORDERS: decision, "requirements.txt": "httpx\nstamina\n"})
    repo.commit({"requirements.txt": "httpx\naiohttp\n"})
    assert checks(repo) == ["chosen-unused", "rival-in-use"]


def test_what_a_superseded_decision_chose_is_replaced(tmp_path):
    repo = settled(tmp_path, PYTHON | {"requirements.txt": "httpx\nrequests\n"})
    (old,) = repo.json("new", "Use requests")["results"]
    (new,) = repo.json("new", "Use httpx", "--supersedes", old["id"])["results"]
    (finding,) = drift(repo)
    assert (finding["check"], finding["records"]) == ("replaced-in-use", [new["id"], old["id"]])


def test_code_that_is_gone_is_told_from_code_that_moved_or_is_yet_to_come(tmp_path):
    decision = adr("1. Round once", "All rounding is in `app/money/rounding.py`.")
    repo = settled(tmp_path, PYTHON | {ORDERS: decision, "app/money/rounding.py": "X = 1\n", "app/tax/a.py": "Y = 2\n"})
    repo.kb("new", "Taxes are tables", "--applies-to", "app/tax/**")
    repo.kb("new", "Invoices are final", "--applies-to", "app/invoices/**")
    repo.commit({"app/money/rounding.py": None, "app/rounding.py": "X = 1\n"})
    assert drift(repo, status=0) == []
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit({"app/money/rounding.py": None, "app/tax/a.py": None})
    repo.settle()
    assert [places(one) for one in drift(repo)] == [{("app/money/rounding.py", None)}, {("app/tax/**", None)}]


def test_one_sided_and_circular_supersessions(tmp_path):
    second = adr("2. Ship weekly", "We ship each week.", status="Accepted\n\nSupersedes [1](0001-orders.md)")
    repo = settled(tmp_path, {ORDERS: adr("1. Ship daily", "We ship each day."), "docs/adr/0002-weekly.md": second})
    assert checks(repo) == ["one-sided-supersession"]
    repo.replace(ORDERS, "Accepted", "Accepted\n\nSupersedes [2](0002-weekly.md)")
    repo.settle()
    assert checks(repo) == ["circular-supersession"]


def test_a_broken_manifest_is_named_and_proves_no_absence(tmp_path):
    repo = settled(tmp_path, PYTHON | {ORDERS: adr("1. Use Celery", "It runs the jobs."), "pyproject.toml": "[project"})
    report = repo.json("verify", "--no-propose")
    assert [problem["file"] for problem in report["problems"]] == ["pyproject.toml"]


def test_the_suggested_rule_stops_the_rejected_library(tmp_path):
    repo = settled(tmp_path, PYTHON | {ORDERS: adr("1. HTTP", "We use httpx instead of requests.")})
    (suggestion,) = repo.json("verify", "--no-propose")["suggestions"]
    assert suggestion["command"] in repo.kb("verify", "--no-propose").out
    repo.kb(*shlex.split(suggestion["command"])[1:])
    assert repo.json("verify", "--no-propose")["suggestions"] == []
    repo.write({"app/late.py": "import requests\n"})
    repo.git("add", "app")
    assert "app/late.py:1" in repo.kb("check", "--staged", status=1).out


def test_a_model_reads_what_the_rules_cannot_and_must_quote_it(tmp_path):
    decision = adr("1. Calls", "Our days with httpx are over. People like Flask.")
    repo = settled(tmp_path, PYTHON | {ORDERS: decision})
    said = [
        {"name": "httpx", "quote": "Our days with httpx are over", "verdict": "rejected"},
        {"name": "Flask", "quote": "Flask has to go", "verdict": "rejected"},
    ]
    with ModelServer(lambda agent, text: REFUSAL) as server:
        server.configure()
        assert "did not read 1 decision" in repo.kb("verify", "--no-propose").err
        server.answer = lambda agent, text: {"technologies": said}
        assert drift(repo, "--no-model", status=0) == []
        (finding,) = drift(repo)
        assert (finding["grounding"], "httpx" in finding["message"]) == ("model", True)
        asked = len(server.requests)
        repo.kb("dismiss", finding["id"])
        assert drift(repo, status=0) == []
        assert len(server.requests) == asked
