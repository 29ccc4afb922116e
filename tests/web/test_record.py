"""The page of one record."""

from playwright.sync_api import expect

from tests.support.portfolio import decision
from tests.support.portfolio import page as record
from tests.web.knowledge import knowledge
from tests.web.team import CHOSEN, FORGE, HOSTILE_FILE, MARKUP, MONGO, POSTGRES


def section(page, title):
    return page.locator("section").filter(has=page.get_by_role("heading", name=title))


def test_a_decision_has_its_source_rules_chain_history_and_code(visit, team):
    visitor = visit(team)
    page = visitor.open("record/ADR-2")
    expect(page.get_by_role("heading", level=1)).to_have_text("Use PostgreSQL for orders")
    assert visitor.route == f"record/{POSTGRES}"
    code, source = f"{FORGE}/blob/{team.git('rev-parse', 'main')}", "docs/adr/0002-use-postgresql-for-orders.md"
    expect(page.get_by_role("link", name=source)).to_have_attribute("href", f"{code}/{source}")
    expect(section(page, "Rules")).to_contain_text("No import pymongo in servicesWrite SQL.")
    expect(page.locator("aside li")).to_contain_text(["Test edited it: rules", "Test approved it", "Test proposed it"])
    comment = section(page, "governs").get_by_role("link", name="services/orders/refunds.py:1")
    expect(comment).to_have_attribute("href", f"{code}/services/orders/refunds.py#L1")
    expect(section(page, "governs")).to_contain_text("1 file in services/orders/schema.sql")

    section(page, "Supersession").get_by_role("link").press("Enter")
    expect(page.locator(".notice")).to_contain_text("replaced by Use PostgreSQL for orders")
    assert visitor.route == f"record/{MONGO}"
    section(page, "Mentioned in").get_by_role("link", name="Order storage").click()
    expect(section(page, "Gathers").get_by_role("link")).to_have_count(2)

    (chosen,) = (one for one in team.records().values() if CHOSEN in one["title"])
    expect(visitor.open(f"record/{chosen['id']}").locator("blockquote")).to_have_text(chosen["sources"][0]["quote"])


def test_a_link_to_a_record_or_to_its_document_leads_to_its_page(visit, tmp_path):
    chat = [{"path": "docs/notes.md", "quote": words} for words in ("One.", "Two.")]
    text = "# Gift cards\n\n[cited](../decisions/old.md) [gone](../decisions/gone.md)\n\n```mermaid\nflowchart LR\n```"
    repo = knowledge(
        tmp_path,
        record("spec", "cards", "Gift cards", text, sources=chat),
        decision("old", "Old", "See [the next](./0002%20new.md#why).", sources=[{"path": "docs/adr/0001.md"}]),
        decision("new", "New", sources=[{"path": "docs/adr/0002 new.md"}]),
    )
    page = visit(repo).open("record/cards")
    expect(page.get_by_role("heading", name="Gift cards")).to_have_count(1)
    expect(page.locator("aside").get_by_text("docs/notes.md")).to_have_count(1)
    expect(page.get_by_text("flowchart LR")).to_be_hidden()
    page.get_by_text("Mermaid source").press("Enter")
    expect(page.get_by_text("flowchart LR")).to_be_visible()
    expect(page.locator(".prose a")).to_have_text(["cited"])
    page.get_by_role("link", name="cited").click()
    page.get_by_role("link", name="the next").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("New")


def test_a_decision_whose_successor_is_broken_does_not_pass_for_current(visit, tmp_path):
    repo = knowledge(tmp_path, decision("old", "Use cash", "Use cash. It is simple."))
    repo.commit(decision("new", "Use cards", supersedes=["old"]))
    repo.commit({"decisions/new.md": "---\nid: [\n---\n"})
    page = visit(repo).open()
    expect(page.locator(".entry p")).to_have_text("It is simple.")
    page.get_by_role("link", name="Use cash").click()
    expect(page.locator(".notice.warn")).to_contain_text("This no longer holds. It was replaced by new")


def test_hostile_text_stays_text_and_the_policy_backs_that_up(visit, team):
    visitor = visit(team)
    page = visitor.open()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    for text in (MARKUP, "[run](javascript:alert(4))", HOSTILE_FILE, "javascript:alert(5)"):
        expect(page.locator(".columns")).to_contain_text(text)
    assert page.locator("main :is(img, script)").count() == 0
    links = page.locator("main a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    assert {link for link in links if not link.startswith(("#/", FORGE))} == {
        "https://example.org/safe",
        "https://example.org/tracker.png",
    }
    assert visitor.complaints == []

    page.evaluate("document.head.append(kb.h('script', {}, 'document.title = `ran`'))")
    assert page.title() != "ran"
    assert visitor.complaints and all("Content Security Policy" in text for text in visitor.complaints)
    page.close()
    visitor.complaints.clear()


def test_a_broken_record_is_shown_as_broken_and_a_wrong_address_says_so(visit, team):
    visitor = visit(team)
    page = visitor.open("record/torn")
    expect(page.get_by_role("heading", level=1)).to_have_text("This record is broken")
    expect(page.locator(".notice")).to_contain_text("decisions/torn.md:")
    wrong = {"record/..%2F..%2Fassets%2Fframe": "kb show", "nowhere": "no such view", "record/a%2": "cut short"}
    for route, advice in wrong.items():
        expect(visitor.open(route).locator(".empty")).to_contain_text(advice)
