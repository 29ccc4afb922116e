"""The bridge between one person's projects, which stays on their machine."""

import pytest
from playwright.sync_api import expect

from kb.portfolio.links import links_folder
from tests.support.portfolio import Person, decision, node
from tests.web.knowledge import HOSTILE

served_only = pytest.mark.parametrize("mode", ["served"])


@pytest.fixture
def project(tmp_path):
    """One of two linked projects. The other is private."""
    (tmp_path / "desk").mkdir()
    person = Person(tmp_path / "desk")
    project = person.project("store", decision("orders", "Use PostgreSQL for orders"), decision("odd", HOSTILE))
    person.project(
        "moonlighting",
        decision("orders", "Use MongoDB for orders"),
        decision("odd", HOSTILE),
        node("service", "cart", dependencies=["pypi:flask"]),
    )
    person.kb("link")
    return project


@served_only
def test_it_shows_links_and_skills_with_their_evidence(visit, project):
    (links_folder() / "torn.yaml").write_text("between: [\n")
    visitor = visit(project, viewport={"width": 360, "height": 740}, color_scheme="dark")
    page = visitor.open("bridge")
    expect(page.locator(".notice.bad")).to_contain_text("torn.yaml")
    expect(page.locator(".span").last).to_contain_text(HOSTILE)
    assert not visitor.overflows()
    page.get_by_label("kind").select_option("different")
    page.locator("summary", has_text="Flask").press("Enter")
    expect(page).to_have_url(f"{visitor.root}index.html#/bridge?kind=different&skill=technology%3AFlask")
    visitor.open(visitor.route)
    expect(page.locator(".bank")).to_contain_text(["Use MongoDB for orders", "Use PostgreSQL for orders"])
    expect(page.locator(".skill[open] li")).to_contain_text("moonlighting cart")


@served_only
def test_with_no_projects_it_names_the_commands(visit, shop):
    expect(visit(shop).open("bridge").locator(".empty code")).to_have_text(["kb projects add PATH", "kb link"])


def test_no_byte_of_an_export_tells_of_it(project, exported):
    assert b"moonlighting" in b"".join(path.read_bytes() for path in links_folder().iterdir())
    files = [path for path in exported(project).rglob("*") if path.is_file()]
    everything = b"".join(path.name.encode() + path.read_bytes() for path in files).lower()
    assert b"use postgresql for orders" in everything
    assert [word for word in (b"moonlighting", b"mongodb", b"flask", b"bridge") if word in everything] == []
