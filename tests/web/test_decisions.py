"""The list of decisions, its search and its filters."""

import pytest
from playwright.sync_api import expect

from tests.web.team import page as record_page

TITLES = ".entry h2 a"


def test_search_and_filters_narrow_the_list_and_stay_in_the_link(visit, team):
    visitor = visit(team)
    page = visitor.open()
    titles = page.locator(TITLES)
    expect(titles).to_have_text([one["title"] for one in reversed(_by_age(team))])

    page.keyboard.press("/")
    page.keyboard.type("mongodb")
    expect(titles).to_have_text(["Keep orders in MongoDB", "Use PostgreSQL for orders"])
    page.get_by_label("Current only").check()
    expect(titles).to_have_text(["Use PostgreSQL for orders"])
    assert visitor.route == "decisions?q=mongodb&current=1"

    page.reload()
    expect(titles).to_have_text(["Use PostgreSQL for orders"])
    expect(page.get_by_label("Search")).to_have_value("mongodb")
    page.get_by_label("status").select_option("superseded")
    expect(page.locator(".empty")).to_contain_text("kb search")

    for query, expected in {
        "tag=storage&service=orders&status=accepted": ["Use PostgreSQL for orders"],
        "grounding=model": ["Cache everything"],
        "kind=concept": ["Order storage"],
        "q=cache+everything": [],
        "q=fortnight": [],
    }.items():
        page.evaluate("query => { location.hash = `#/decisions?${query}` }", query)
        expect(page.get_by_role("status")).to_contain_text(f"{len(expected)} match")
        expect(titles).to_have_text(expected)
    page.get_by_role("link", name="1 record of another kind").click()
    expect(titles).to_have_text(["Returns close after a fortnight"])


def test_a_long_log_opens_on_its_first_page_and_is_whole_without_scripts(visit, repo):
    repo.kb("init")
    count = 310
    repo.knowledge.commit({f"decisions/d{n:03}.md": record_page(f"d{n:03}", f"Choice {n}") for n in range(count)})
    visitor = visit(repo)
    page, requests = visitor.page, []
    page.on("request", lambda request: requests.append(request.url))
    expect(visitor.open().locator(TITLES)).to_have_count(50)
    assert [url.rpartition("/")[2] for url in requests if "/data/decisions/" in url] == ["first.js"]
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.get_by_role("link", name="Choice 259", exact=True)).to_be_focused()

    plain = visit(repo, java_script_enabled=False)
    plain.page.goto(f"{plain.root}index.html")
    assert plain.page.get_by_role("listitem").count() == 300
    plain.page.get_by_role("link", name=f"All {count} decisions").click()
    plain.page.wait_for_url("**/all.html")
    assert plain.page.get_by_role("listitem").count() == count


@pytest.mark.parametrize("mode", ["served"])
def test_the_served_view_follows_the_branch_from_before_it_exists(visit, repo):
    page = visit(repo).open()
    expect(page.get_by_role("alert")).to_contain_text("kb scan")
    repo.kb("scan")
    page.reload()
    expect(page.locator(".empty")).to_contain_text("kb review")
    repo.kb("approve", "--all")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(TITLES)).to_have_count(3)


def _by_age(repo):
    """`kb list` puts what has no day last. Here it counts as the oldest."""
    return sorted(
        repo.json("list", "--kind", "decision")["results"], key=lambda one: one["date"] or one["first_seen"] or ""
    )
