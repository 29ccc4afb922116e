"""The Health view, and the triage audit."""

import json
import threading

import pytest
from playwright.sync_api import expect

from kb.web.views import health
from tests.ingest.script import CENTS_TITLE, another, choose_a_store
from tests.web.team import MARKUP, SMALL_TALK


def test_health_shows_what_is_broken_drifting_stale_and_pending(visit, team):
    visitor = visit(team)
    page = visitor.open()
    page.get_by_role("link", name="See which").click()
    findings = team.json("verify", "--no-propose", "--no-model", status=1)["findings"]
    expect(page.locator(".tile")).to_have_text(["1Broken", f"{len(findings)}Drifting", "2Stale", "1Pending"])
    expect(page.get_by_label("Broken")).to_contain_text("decisions/torn.md:")
    expect(page.get_by_label("Drifting")).to_contain_text("services/orders/refunds.py:2")
    expect(page.get_by_label("Stale").get_by_role("link")).to_have_text(["Count money in cents", MARKUP])
    expect(page.get_by_label("Pending")).to_contain_text("kb review")
    assert (CENTS_TITLE in page.get_by_label("Pending").inner_text()) == visitor.local

    page.get_by_role("link", name="Stale").press("Enter")
    expect(page.locator("section h2")).to_have_text(["Stale"])
    assert visitor.route == "health/stale"


@pytest.mark.parametrize("mode", ["served"])
def test_no_other_view_waits_for_the_drift(visit, team, monkeypatch):
    verify, begun, may_end = health.verify, threading.Event(), threading.Event()
    monkeypatch.setattr(health, "verify", lambda catalog: (begun.set(), may_end.wait(), verify(catalog))[-1])
    try:
        page = visit(team).open("health")
        expect(page.get_by_label("Drifting")).to_contain_text("Checking")
        assert begun.wait(30)
        page.get_by_role("link", name="Count money in cents").click()
        expect(page.locator(".notice")).to_contain_text("Stale")
    finally:
        may_end.set()
    page.go_back()
    expect(page.get_by_label("Drifting")).to_contain_text("pymongo")


@pytest.mark.parametrize("mode", ["served"])
def test_triage_shows_the_windows_kept_and_dropped_and_why(visit, team, shop):
    visitor = visit(team)
    page = visitor.open("triage")
    audit = json.loads(team.kb("chats", "audit", "--json").out)["results"]
    dropped = audit[-1]["windows"][-1]
    page.locator(".conversation h2 a").first.click()
    expect(page.locator(".window .badge")).to_have_text(["kept", "dropped"])
    expect(page.locator(".window").first).to_contain_text(f"Found decision: {CENTS_TITLE}")

    page.get_by_label("outcome").select_option("dropped")
    page.reload()
    expect(page.locator(".window")).to_contain_text(SMALL_TALK)
    expect(page.locator(".window")).to_contain_text(dropped["reason"])
    expect(visit(shop).open("triage").locator(".empty")).to_contain_text("kb ingest")


@pytest.mark.parametrize("mode", ["served"])
def test_triage_says_why_there_are_no_windows_without_a_model(visit, repo, home):
    repo.commit({"README.md": "A shop.\n"})
    choose_a_store(another(home, repo, 0), "Redis")
    repo.kb("ingest")
    expect(visit(repo).open("triage").locator(".notice")).to_contain_text("kb config model")


@pytest.mark.parametrize("mode", ["static"])
def test_a_static_site_has_no_triage(visit, team):
    page = visit(team).open("triage")
    expect(page.get_by_role("alert")).to_contain_text("kb ui")
    assert "Triage" not in page.get_by_role("navigation").inner_text()
