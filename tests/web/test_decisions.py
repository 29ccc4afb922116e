"""The list of decisions, its search and its filters."""

from playwright.sync_api import expect


def test_lists_every_decision(visit, shop):
    page = visit(shop).open()
    titles = [record["title"] for record in shop.json("list", "--kind", "decision")["results"]]
    expect(page.locator(".entry h2 a")).to_have_text(titles[::-1])
