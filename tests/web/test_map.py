"""The project map."""

import itertools

import pytest
from playwright.sync_api import expect

from kb.web import site
from kb.web.views import map as map_view
from tests.support.portfolio import decision, node
from tests.support.repos import Repo
from tests.support.shop import SHOP
from tests.web.knowledge import HOSTILE, knowledge, shared

static_only = pytest.mark.parametrize("mode", ["static"])
served_only = pytest.mark.parametrize("mode", ["served"])


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    with shared(tmp_path_factory) as folder:
        repo = Repo.create(folder)
        record = "# 1. Keep orders apart\n\nStatus: accepted\n\n## Decision\n\nThe `orders` service owns them.\n"
        repo.commit({**SHOP, "docs/adr/0001-keep-orders-apart.md": record})
        for version in "12":
            repo.commit({"orders/VERSION": version, "web/VERSION": version})
        repo.settle()
    return repo


def part(page, name):
    return page.locator(f'.part[aria-label^="{name},"]')


def boxes_apart(page):
    boxes = page.locator(".part rect").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    for a, b in itertools.combinations(boxes, 2):
        assert a["right"] < b["left"] or b["right"] < a["left"] or a["bottom"] < b["top"] or b["bottom"] < a["top"]
    return boxes


def calls(*targets):
    return [{"kind": "calls", "to": target} for target in targets]


def test_a_part_gives_its_details_and_an_edge_its_evidence(visit, system):
    visitor = visit(system)
    page = visitor.open("map")
    assert sorted(page.locator(".edge title").all_text_contents()) == sorted(map(" ".join, system.edges()))
    part(page, "orders").click()
    panel = page.get_by_label("Details")
    expect(panel.get_by_role("link")).to_have_text("Keep orders apart")
    expect(panel).to_contain_text("web/VERSION in 2 of 3 commits")
    panel.get_by_text("POST /orders").click()
    expect(panel.locator(".step-edge")).to_have_text("uses db")

    page.locator(".edge", has_text="orders uses db").locator(".tip").click()
    expect(panel).to_contain_text("compose.yaml:9")
    assert "hunter2" not in panel.inner_text()
    expect(visitor.open(visitor.route).get_by_label("Details")).to_contain_text("compose.yaml:9")


@static_only
def test_keys_alone_find_move_select_and_focus(visit, system):
    visitor = visit(system)
    page = visitor.open("map")
    page.get_by_label("Find by name").press_sequentially("WE")
    page.keyboard.press("Enter")
    expect(page.locator(".panel h2")).to_have_text("web")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".part title")).to_have_text(["web", "orders"])
    expect(visitor.open(visitor.route).locator(".part")).to_have_count(2)

    page.get_by_role("button", name="List").focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".panel h2")).to_have_text("orders")
    expect(page.locator(".part")).to_have_count(3)
    page.keyboard.press("Escape")
    assert visitor.route == "map"


@static_only
def test_it_zooms_pans_and_hides_a_kind_at_a_phones_width(visit, system):
    visitor = visit(system, viewport={"width": 360, "height": 740}, color_scheme="dark")
    page = visitor.open("map")
    fitted = part(page, "orders").bounding_box()
    page.get_by_label("Zoom in").click(click_count=4)
    zoomed = part(page, "orders").bounding_box()
    assert zoomed["width"] > 2 * fitted["width"]
    page.mouse.move(zoomed["x"] + 50, zoomed["y"] + 20)
    page.mouse.down()
    page.mouse.move(zoomed["x"] + 50, zoomed["y"] - 10, steps=2)
    page.mouse.up()
    assert part(page, "orders").bounding_box()["y"] == pytest.approx(zoomed["y"] - 30, abs=1)
    assert visitor.route == "map", "a drag selects nothing"
    page.get_by_role("button", name="Stores").click()
    expect(part(page, "db")).to_have_count(0)
    assert not visitor.overflows()


@served_only
def test_without_the_library_it_says_so_and_lists_the_same(visit, system, monkeypatch):
    monkeypatch.delitem(site.assets(), "assets/vendor/dagre.min.js")
    page = visit(system).open("map")
    expect(page.locator(".notice")).to_contain_text("without its layout library")
    expect(page.locator(".part-list > li > button")).to_have_text(["orders", "web", "db"])
    page.get_by_role("button", name="uses db").click()
    expect(page.get_by_label("Details")).to_contain_text("compose.yaml:9")


@served_only
def test_an_endpoint_past_the_limit_names_the_command(visit, system, monkeypatch):
    monkeypatch.setattr(map_view, "MOST_FLOWS", 1)
    page = visit(system).open("map?part=web")
    page.get_by_text("POST /checkout").click()
    expect(page.locator(".endpoint code")).to_have_text('kb flow "POST /checkout" --service web')


@served_only
@pytest.mark.parametrize(("count", "undrawn"), [(12, 12), (300, 600)])
def test_a_crowded_map_keeps_boxes_apart_and_draws_the_selections_edges(visit, tmp_path, count, undrawn):
    services = [node("service", f"s{n}", edges=calls(f"s{(n + 1) % count}", "logs")) for n in range(count)]
    page = visit(knowledge(tmp_path, *services, node("service", "logs"))).open("map")
    assert len(boxes_apart(page)) == count + 1
    expect(page.locator(".hint")).to_contain_text(f"{undrawn} edges are drawn only")
    part(page, "s7").click()
    expect(page.locator(".lit > .edge title")).to_have_text(["s6 calls s7", "s7 calls logs", "s7 calls s8"])
    for name in ("s6", "s8", "logs"):
        expect(part(page, name)).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(".part")).to_have_count(count + 1)
    expect(part(page, "s7")).to_be_focused()


@served_only
def test_cloud_resources_wait_until_they_are_asked_for_or_the_selection_touches_them(visit, tmp_path):
    bucket = node("resource", "bucket", edges=[{"kind": "references", "to": "key"}])
    others = [node("resource", name) for name in ("key", "network")]
    visitor = visit(knowledge(tmp_path, node("service", "api"), bucket, *others))
    page = visitor.open("map")
    drawn = page.locator(".part title")
    expect(drawn).to_have_text(["api"])
    page.get_by_label("Find by name").fill("bucket")
    page.keyboard.press("Enter")
    expect(drawn).to_have_text(["bucket", "key", "api"])
    page.keyboard.press("Escape")
    expect(drawn).to_have_text(["api"])
    page.get_by_role("button", name="Cloud resources").click()
    expect(drawn).to_have_count(4)
    expect(visitor.open("map?part=network").locator(".part title")).to_have_text(["api", "network"])


@served_only
def test_a_map_whose_layers_would_spread_opens_whole_and_legible(visit, tmp_path):
    # Each layer hangs from the last part of the one above, so straight lines would make a staircase.
    layers = [[f"service-{depth}-{place}" for place in range(6)] for depth in range(7)]
    below = {upper[-1]: lower for upper, lower in itertools.pairwise(layers)}
    services = [node("service", name, edges=calls(*below.get(name, []))) for layer in layers for name in layer]
    page = visit(knowledge(tmp_path, *services), viewport={"width": 1280, "height": 900}).open("map")
    boxes = boxes_apart(page)
    assert len(boxes) == len(services)
    assert min(box["height"] for box in boxes) > 30
    assert page.locator(".viewport").evaluate("one => one.scrollWidth <= one.clientWidth")


@served_only
def test_markup_in_a_part_stays_text_and_a_broken_part_is_named(visit, tmp_path):
    evidence = [{"path": HOSTILE, "text": HOSTILE}]
    edges = [{"kind": "publishes", "to": "__proto__", "topics": [HOSTILE], "evidence": evidence}]
    files = node("service", "odd", technology=HOSTILE, edges=edges, endpoints=[{"route": HOSTILE}])
    files = {path: text.replace("name: odd", f"name: '{HOSTILE}'") for path, text in files.items()}
    broken = {"graph/service/torn.yaml": "id: [\n"}
    page = visit(knowledge(tmp_path, files, broken, decision("d", HOSTILE, services=[HOSTILE]))).open("map")
    expect(page.locator(".notice.bad")).to_contain_text("graph/service/torn.yaml")
    page.locator(".part.service").click()
    expect(page.locator(".panel h2, .panel a, .panel summary")).to_have_text([HOSTILE] * 3)
    page.get_by_label("Evidence that").click()
    expect(page.locator(".panel pre")).to_have_text(HOSTILE)
    assert page.locator("main img, main script").count() == 0


@static_only
def test_each_empty_view_names_a_command(visit, tmp_path):
    visitor = visit(knowledge(tmp_path))
    for route in ("map", "timeline", "timeline?show=map", "logic"):
        expect(visitor.open(route).locator(".empty code").first).to_have_text("kb scan")
