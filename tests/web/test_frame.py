"""What holds for every view."""

import pytest
from playwright.sync_api import expect

from tests.web.team import POSTGRES


@pytest.mark.parametrize("mode", ["served"])
def test_views_fit_a_phone_in_the_dark_and_are_reached_by_keyboard(visit, team):
    visitor = visit(team, viewport={"width": 360, "height": 700}, color_scheme="dark")
    for route in (f"record/{POSTGRES}", "record/hostile", "health", "triage", "decisions"):
        page = visitor.open(route)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert not visitor.overflows(), route
    ink = page.evaluate("getComputedStyle(document.body).color")
    page.emulate_media(color_scheme="light")
    assert page.evaluate("getComputedStyle(document.body).color") != ink

    link = page.get_by_role("navigation").get_by_role("link", name="Health")
    for _ in range(page.locator(".masthead a").all_inner_texts().index("Health") + 1):
        page.keyboard.press("Tab")
    expect(link).to_be_focused()
    page.keyboard.press("Enter")
    expect(link).to_have_attribute("aria-current", "page")
    expect(page.get_by_role("main")).to_be_focused()
    expect(page).to_have_title("Health · shop")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
