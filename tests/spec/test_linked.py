"""A service in a linked repository brings that repository's decisions with it."""

import pytest

from tests.spec.designs import findings, spec_json
from tests.support.designs import adr, section
from tests.support.settled import copy_of, settled_template

TITLE = "Pay with a gift card"
PLAIN, TOKENS = "docs/adr/0001-plain.md", "docs/adr/0002-tokens.md"
PAY = {
    "compose.yaml": "services:\n  payments:\n    build: ./payments\n  ledger:\n    build: ./ledger\n",
    "payments/Dockerfile": "FROM python\n",
    "payments/app.py": "def charge_card():\n    pass\n",
    "ledger/Dockerfile": "FROM python\n",
    PLAIN: adr("1. Store numbers", "Superseded by ADR-2", "The payments service keeps numbers."),
    TOKENS: adr("2. Store tokens", "Accepted", "The payments service keeps only tokens."),
    "docs/adr/0003-monthly.md": adr("3. Close monthly", "Accepted", "The ledger service closes each month."),
}
WEB = {
    "compose.yaml": "services:\n  web:\n    build: ./web\n",
    "web/Dockerfile": "FROM python\n",
    "web/app.py": 'import requests\n\ndef checkout():\n    requests.post("http://payments:8000/charge")\n',
    "docs/adr/0001-old.md": adr("1. Use frames", "Deprecated", "Pages are frames."),
    "docs/adr/0002-older.md": adr("2. Use tables", "Deprecated", "Pages are tables."),
}


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    return {"pay": settled_template(tmp_path_factory, PAY), "web": settled_template(tmp_path_factory, WEB)}


@pytest.fixture
def pay(templates, tmp_path):
    repo = copy_of(templates["pay"], tmp_path / "pay")
    repo.git("config", "remote.origin.url", "https://github.com/acme/pay.git")
    return repo


@pytest.fixture
def web(templates, tmp_path):
    return copy_of(templates["web"], tmp_path / "web")


def test_its_decisions_reach_the_spec_the_model_the_tickets_and_lint(web, pay):
    web.kb("projects", "add", str(pay.path), "--team")
    tokens = f"pay:{pay.id(TOKENS)}"
    written = spec_json(web, "new", TITLE, "--service", "payments", "--service", "web")
    binding = section(written["text"], "Decisions that bind it")
    assert f"[kb:{tokens}]" in binding and "keeps only tokens" in binding and f"`pay:{TOKENS}`" in binding
    assert "Store numbers" not in binding and "monthly" not in written["text"]
    assert "Store numbers~~: superseded by" in section(written["text"], "Options already rejected")
    sent = spec_json(web, "context", TITLE)["text"]
    assert tokens in sent and "Store numbers" not in sent

    tasks = {one["id"]: one["description"] for one in spec_json(web, "decompose", written["id"])["tasks"]}
    assert tokens in tasks["build-payments"] and tokens not in tasks["build-web"]
    assert {one["check"] for one in spec_json(web, "lint")["findings"]} == {"open-question"}
    export = ("export", "linear", written["id"], "--pending", "--dry-run", "--task", "build-payments")
    cited = section(web.kb(*export).out, "Decisions that bind it")
    assert f"https://github.com/acme/pay/blob/{pay.git('rev-parse', 'HEAD')}/{TOKENS}" in cited

    pay.kb("new", "Store nothing", "--decision", "The payments service forgets.", "--supersedes", pay.id(TOKENS))
    errors = [one for one in spec_json(web, "lint", status=1)["findings"] if one["severity"] == "error"]
    assert {(one["check"], one["records"][0]) for one in errors} == {("superseded", tokens)}
    assert "Decisions that bind it" not in web.kb(*export).out
    assert "Store nothing" in section(spec_json(web, "new", TITLE)["text"], "Decisions that bind it")

    pay.path.rename(pay.path.with_name("moved"))
    assert any("in pay was not checked" in one["message"] for one in spec_json(web, "lint")["findings"])


def test_a_fetched_copy_is_cited_but_not_quoted(web, pay):
    web.git("config", "protocol.file.allow", "always")
    web.kb("projects", "add", pay.path.as_uri(), "--team")
    binding = section(spec_json(web, "new", TITLE, "--service", "payments")["text"], "Decisions that bind it")
    assert f"[kb:pay:{pay.id(TOKENS)}]" in binding and "keeps only tokens" not in binding


def test_its_rules_hold_for_its_own_services_and_for_those_that_they_name(web, pay):
    pay.kb("rule", "add", "ADR-2", "--forbid-import", "pickle", "--applies-to", "payments")
    pay.kb("rule", "add", "ADR-3", "--forbid-import", "marshal", "--forbid-edge", "web -> ledger")
    web.kb("projects", "add", str(pay.path), "--team")
    forbidden = [
        "The payments service will use `pickle`.",
        "In `pay:payments/app.py` we import `pickle`.",
        "The ledger service will use `marshal`.",
        "`web` will call `ledger`.",
    ]
    allowed = [
        "The ledger service will use `pickle`.",
        "The web service will use `marshal`.",
        "In `web/app.py` we import `marshal`.",
    ]
    design = "# Gift cards\n\n## Design\n\n" + "\n\n".join([*forbidden, *allowed]) + "\n"
    found = [one for one in findings(web, "review", design) if one["check"] == "forbidden"]
    assert [one["text"] for one in found] == forbidden
    assert found[0]["records"] == [f"pay:{pay.id(TOKENS)}"] and found[0]["message"].startswith("pay:")

    written = spec_json(web, "new", TITLE, "--service", "payments", "--service", "web")
    tasks = {one["id"]: str(one["acceptance"]) for one in spec_json(web, "decompose", written["id"])["tasks"]}
    assert "pickle" in tasks["build-payments"] and "pickle" not in tasks["build-web"]

    pay.path.rename(pay.path.with_name("moved"))
    assert "rules of pay were not checked" in web.kb("spec", "review", written["id"]).err
