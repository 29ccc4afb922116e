"""`kb verify` holds decisions against the code."""

import shlex

from tests.support.chats import ClaudeSession
from tests.support.model_server import REFUSAL, ModelServer
from tests.support.repos import Repo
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


def test_a_deployment_that_cannot_be_read_is_named(tmp_path):
    repo = settled(tmp_path, SYSTEM)
    repo.commit({"deploy/store.yaml": b"image: mongo:7\n# \x81\x8d\n"})
    report = repo.json("verify", "--no-propose")
    assert [problem["file"] for problem in report["problems"]] == ["deploy/store.yaml"]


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


def test_what_a_rejected_proposal_would_have_brought_in_is_drift(tmp_path):
    proposals = {
        ORDERS: adr("1. Use MongoDB", "We will use MongoDB.", status="Rejected"),
        "docs/adr/0002-version.md": adr("2. Use Flask 3", "We will use Flask 3.", status="Rejected"),
        "docs/adr/0003-feature.md": adr("3. Use httpx streams", "We will stream.", status="Rejected"),
    }
    repo = settled(tmp_path, PYTHON | proposals | {"app/store.py": "import pymongo\n"})
    (finding,) = drift(repo)
    assert (finding["records"], places(finding)) == ([repo.id(ORDERS)], {("app/store.py", 1)})
    assert "was rejected. It proposed MongoDB" in finding["message"]
    repo.kb("new", "Use MongoDB for the archive")
    assert drift(repo, status=0) == []


def test_a_store_that_lost_is_drift_in_a_file_named_after_the_purpose(tmp_path):
    decision = adr("1. Store sessions in PostgreSQL", "We rejected Redis.")
    code = {"requirements.txt": "psycopg\nredis\n", "sessions/rate_limit.py": "import redis\n"}
    repo = settled(tmp_path, code | {ORDERS: decision})
    assert drift(repo, status=0) == []
    repo.commit({"sessions/session_store.py": "import redis\n"})
    assert places(*drift(repo)) == {("sessions/session_store.py", 1)}


def test_a_program_lacks_its_broker_but_a_script_among_documents_does_not(tmp_path):
    code = {"requirements.txt": "requests\n", "app.py": "import requests\n"}
    repo = settled(tmp_path, code | {ORDERS: adr("1. Use Kafka for events", "We will use Kafka.")})
    assert checks(repo) == ["chosen-unused"]
    repo.commit({"guides/start.md": "# Start\n", "guides/on-call.md": "# On call\n"})
    assert drift(repo, status=0) == []


def test_a_path_without_its_first_folders_is_gone_though_its_tests_stay(tmp_path):
    decision = adr("1. Keep queries together", "Every query is in `storage/queries/`.")
    code = {"api/src/shop/storage/queries/a.py": "X = 1\n", "api/tests/storage/queries/test_a.py": "Y = 2\n"}
    repo = settled(tmp_path, PYTHON | code | {ORDERS: decision})
    assert drift(repo, status=0) == []
    repo.commit({"api/src/shop/storage/queries/a.py": None})
    assert places(*drift(repo)) == {("api/src/shop/storage/queries/**", None)}


def test_a_hosted_back_end_that_was_turned_down_comes_in(tmp_path):
    decision = adr("1. Use PostgreSQL", "We use PostgreSQL. We rejected Supabase.")
    repo = settled(tmp_path, {ORDERS: decision, "package.json": '{"dependencies": {"pg": "8"}}'})
    repo.commit({"package.json": '{"dependencies": {"pg": "8", "@supabase/supabase-js": "2"}}'})
    assert checks(repo) == ["rejected-in-use"]


def test_a_decision_from_a_chat_drifts_and_cites_the_chat(tmp_path, home):
    repo = settled(tmp_path, PYTHON)
    ClaudeSession(home, repo.path).human("We decided to use httpx instead of requests, because we need async calls.")
    repo.kb("ingest")
    repo.commit({"app/late.py": "import requests\n"})
    assert drift(repo, status=0) == []
    repo.kb("approve", "--all")
    (finding,) = drift(repo)
    assert (finding["check"], places(finding)) == ("rejected-in-use", {("app/late.py", 1)})
    assert "chat" in finding["sides"][0]["path"]
    assert "instead of requests" in finding["sides"][0]["text"]


def test_imports_are_found_in_a_partial_clone_and_in_utf_16(tmp_path):
    repo = settled(tmp_path, PYTHON | {ORDERS: adr("1. HTTP", "We use httpx instead of requests.")})
    (repo.path / "app/late.py").write_text("import requests\n", encoding="utf-16")
    repo.git("add", "app")
    repo.git("commit", "-m", "Call a partner")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", "--no-checkout", repo.path.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.kb("init")
    assert places(*drift(clone)) == {("app/late.py", 1)}


def test_a_supersession_that_waits_for_review_is_not_one_sided(tmp_path):
    repo = Repo.create(tmp_path / "project")
    first = adr("1. Ship daily", "We ship each day.", status="Superseded by [2](0002-weekly.md)")
    repo.commit({ORDERS: first, "docs/adr/0002-weekly.md": adr("2. Ship weekly", "We ship each week.")})
    repo.kb("scan")
    assert drift(repo, "--pending", status=0) == []
    repo.replace("docs/adr/0002-weekly.md", "Accepted", "Rejected")
    repo.settle()
    assert checks(repo) == ["one-sided-supersession"]


def test_with_nothing_reviewed_it_says_that_nothing_was_checked(tmp_path):
    repo = Repo.create(tmp_path / "project")
    repo.commit(SYSTEM)
    repo.kb("scan")
    assert "No decision has been reviewed" in repo.kb("verify").err
    assert "No decision has been reviewed" not in repo.kb("verify", "--pending").err
