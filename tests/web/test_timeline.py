"""The timeline, and the decisions and the map as of a day."""

import pytest
from playwright.sync_api import expect

from tests.support.portfolio import decision, node
from tests.web.knowledge import HOSTILE, knowledge, shared


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    def web(store):
        return node("service", "web", edges=[{"kind": "uses", "to": store}])

    with shared(tmp_path_factory) as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2021-06-01T12:00:00")
        repo = knowledge(folder, web("mongo"), node("datastore", "mongo"))
        patch.setenv("GIT_COMMITTER_DATE", "2023-06-01T12:00:00")
        repo.commit(
            web("postgres")
            | node("datastore", "postgres")
            | {"graph/datastore/mongo.yaml": None}
            | decision("mongo", "Use MongoDB", status="superseded", date="2020-01-10")
            | decision("odd", HOSTILE, date="2021-02-01")
            | decision("postgres", "Use PostgreSQL", date="2023-03-11", supersedes=["mongo"])
            | decision("events", "Use events", status="proposed", date="2024-05-05", supersedes=["postgres"])
            | decision("timeless", "Write tests")
        )
    return repo


@pytest.mark.parametrize("mode", ["static"])
def test_a_replacement_is_drawn_and_had_not_happened_before_its_day(visit, past):
    visitor = visit(past)
    page = visitor.open("timeline")
    rows, titles = page.locator(".moment"), page.locator(".moment h2")
    expect(titles).to_have_text(["Use events", "Use PostgreSQL", HOSTILE, "Use MongoDB", "Write tests"])
    assert [row.locator(".rail:not(.proposed)").count() for row in rows.all()] == [0, 1, 1, 1, 0]
    expect(page.locator(".moment:has(.tip:not(.proposed)) h2")).to_have_text("Use PostgreSQL")
    expect(rows.first).to_contain_text("Would replace Use PostgreSQL")
    expect(page.locator(".retired h2")).to_have_text("Use MongoDB")

    page.get_by_label("As of").fill("2023-03-10")
    visitor.open(visitor.route)
    expect(titles).to_have_text([HOSTILE, "Use MongoDB"])
    expect(rows.last).to_contain_text("held then")
    expect(page.get_by_role("status")).to_contain_text("2 current on 10 Mar 2023. Left out: 1 with no date")
    page.get_by_label("Move through time").press("ArrowRight")
    expect(rows.last).to_contain_text("Replaced by Use PostgreSQL")
    expect(page).to_have_url(f"{visitor.root}index.html#/timeline?at=2023-03-11")


def test_the_map_of_a_day_is_what_kb_graph_gives_for_it(visit, past):
    page = visit(past).open("timeline?show=map&at=2021-05-31")
    expect(page.locator(".empty")).to_contain_text("No map had been reviewed by then")
    for day, store in [("2021-06-01", "mongo"), ("2023-06-01", "postgres"), ("2023-05-31", "mongo")]:
        page.get_by_label("As of").fill(day)
        assert past.edges("--at", day) == {("web", "uses", store)}
        expect(page.locator(".edge title")).to_have_text([f"web uses {store}"])


@pytest.mark.parametrize("mode", ["static"])
def test_a_chain_stands_alone_on_a_phone_and_a_wrong_date_is_named(visit, past):
    visitor = visit(past, viewport={"width": 360, "height": 740}, color_scheme="dark")
    page = visitor.open("timeline?at=2023-02-30")
    expect(page.locator(".notice.bad")).to_contain_text("is no date")
    assert not visitor.overflows()
    page.get_by_role("button", name="Show its chain").last.press("Enter")
    expect(visitor.open(visitor.route).locator(".moment h2")).to_have_text(
        ["Use events", "Use PostgreSQL", "Use MongoDB"]
    )


@pytest.mark.parametrize("mode", ["served"])
def test_a_long_log_comes_in_pages_and_a_line_runs_past_the_end(visit, tmp_path):
    log = [decision(f"d{n}", f"Choice {n}", date=f"{1900 + n}-01-01") for n in range(110)]
    page = visit(knowledge(tmp_path, *log, decision("last", "Last", date="2020-01-01", supersedes=["d0"]))).open(
        "timeline"
    )
    expect(page.locator(".moment:has(.rail)")).to_have_count(100)
    page.get_by_role("button", name="Show earlier").click()
    expect(page.locator(".moment:has(.rail.bottom) h2")).to_have_text("Choice 0")
