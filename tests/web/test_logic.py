"""Business logic, with what each claim rests on."""

import pytest
from playwright.sync_api import expect

from tests.support.portfolio import node, page
from tests.web.knowledge import HOSTILE, knowledge, shared


@pytest.fixture(scope="module")
def business(tmp_path_factory):
    with shared(tmp_path_factory) as folder:
        return knowledge(
            folder,
            page("business-rule", "refund", "Refund in 30 days", "Only `refunds` does.", grounding="corroborated"),
            page("intent", "odd", HOSTILE, HOSTILE),
            page("concept", "money", "Money", members=["refund", "odd"]),
            page("gap", "why", "Nothing explains orders", grounding="structural"),
            page("term", "sku", "Stock keeping unit", grounding="model"),
            node("entity", "orders", columns=["id"]),
            node("entity", "refunds", columns=["order_id"], edges=[{"kind": "relates_to", "to": "orders"}]),
        )


@pytest.mark.parametrize("mode", ["static"])
def test_each_claim_says_its_grounding_and_a_models_are_shown_on_request(visit, business):
    visitor = visit(business)
    tab = visitor.open("logic")
    titles = tab.locator(".claim h3")
    expect(titles).to_have_text(["Refund in 30 days", HOSTILE, "Money", "Nothing explains orders"])
    expect(tab.locator(".claim .grounding")).to_have_text(["corroborated", "stated", "stated", "structural"])
    assert tab.locator("main img, main script, main a[href^=javascript]").count() == 0
    tab.get_by_role("button", name="A model’s own").press("Enter")
    visitor.open(visitor.route)
    expect(titles).to_have_text(["Stock keeping unit"])


@pytest.mark.parametrize("mode", ["served"])
def test_a_rule_leads_to_its_entity_among_the_drawn_relations(visit, business):
    visitor = visit(business, viewport={"width": 360, "height": 740}, color_scheme="dark")
    tab = visitor.open("logic")
    expect(tab.locator(".edge title")).to_have_text(["refunds relates to orders"])
    tab.locator(".claim-facts").get_by_role("link", name="refunds").click()
    panel = tab.locator(".panel.open")
    expect(panel.locator("code")).to_have_text("order_id")
    expect(panel.get_by_role("link")).to_have_text("Refund in 30 days")
    assert not visitor.overflows()
