import shutil

import pytest

from kb.base.user_settings import cache_folder, settings_path
from kb.portfolio import reconcile
from kb.portfolio.folder import portfolio_folder
from kb.portfolio.ledger import ledger_path
from kb.portfolio.links import links_folder, read_links
from kb.portfolio.skills import read_skills
from tests.support.embedding_server import EmbeddingServer
from tests.support.model_server import PROSE
from tests.support.portfolio import decision, files_in, page

ADRS = ("depot/adrs", "shop/adrs")
ORDERS = ("depot/orders", "shop/orders")
CARTS = ("depot/service-cart", "shop/service-cartservice")
HOOKS = ("depot/hooks", "shop/retries")
RELATED = {"reason": "Both handle failed webhooks.", "relation": "related", "confidence": 0.9}


def kept_files():
    return {path: state for path, state in files_in(portfolio_folder()).items() if path.name != ".lock"}


def test_scanned_projects_are_linked_with_kind_origin_and_evidence(person, depot):
    links = person.links()
    assert {pair: (link["kind"], link["origin"]) for pair, link in links.items()} == {
        ADRS: ("same", "name"),
        CARTS: ("same", "name"),
        ORDERS: ("different", "technology"),
    }
    assert links[ORDERS]["evidence"] == ["depot chose MongoDB, and shop chose PostgreSQL"]
    assert "3 links in 2 projects: 1 decided differently, 2 the same thing." in person.kb("link").out


def test_a_second_run_changes_no_file_and_calls_no_model(person, depot, model):
    model.answer = lambda agent, text: RELATED
    link = person.links()[HOOKS]
    assert (link["origin"], link["score"], link["evidence"]) == ("model", 0.9, [RELATED["reason"]])
    assert len(model.requests) == 1 and model.texts("linker")[0].count("<record-") == 2
    before = kept_files()
    assert person.json("link")["read"] == []
    assert person.json("link", "--rebuild")["read"] == ["depot", "shop"]
    shutil.rmtree(cache_folder())
    person.kb("link")
    person.kb("link", "--rebuild", "--no-model")
    assert kept_files() == before and len(model.requests) == 1


def test_only_a_changed_project_is_read_and_its_links_follow(person, depot, model):
    model.answer = lambda agent, text: RELATED
    person.kb("link")
    depot.commit(decision("orders", "Use PostgreSQL for orders") | decision("hooks", "Print labels in colour"))
    result = person.json("link")
    assert (result["read"], result["updated"], result["removed"]) == (["depot"], 1, 1)
    assert {link.pair: link.kind for link in read_links().links} == {ADRS: "same", CARTS: "same", ORDERS: "same"}


def test_a_failed_model_is_no_verdict(person, depot, model):
    model.answer = lambda agent, text: PROSE
    assert person.json("link", status=2)["unjudged"] == 1 and len(read_links().links) == 3
    model.answer = lambda agent, text: RELATED | {"relation": "unrelated"}
    result = person.json("link")
    assert (result["unjudged"], len(result["links"])) == (0, 3)


def test_a_persons_edits_survive_changes_and_a_rebuild(person, depot):
    person.kb("link")
    person.file_of(CARTS).unlink()
    renamed = person.file_of(ORDERS).rename(links_folder() / "mine.yml")
    text = renamed.read_text().replace("name: Use MongoDB for orders", "# Ask first.\nname: Order stores")
    renamed.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    with person.file_of(ADRS).open("a") as file:
        file.write("note: copied over\n")
    (links_folder() / "hooks.yaml").write_text("between: [shop/retries, depot/hooks]\n")
    depot.commit(decision("orders", "Use PostgreSQL for orders") | {"decisions/adrs.md": None})
    for options in ((), ("--rebuild",)):
        links = person.links(*options)
        assert set(links) == {ORDERS, ADRS, HOOKS[::-1]}
        assert (links[ORDERS]["name"], links[ORDERS]["kind"]) == ("Order stores", "same")
        assert links[HOOKS[::-1]]["origin"] == "person"
    assert renamed.read_bytes().decode("utf-16").startswith("# Ask first.\r\nname: Order stores\r\n")
    assert "names depot/adrs, which is no current record" in person.kb("link").err
    assert CARTS in person.links("--restore")


def test_a_file_that_cannot_be_read_is_named_and_left(person, depot):
    person.kb("link")
    path = person.file_of(ORDERS)
    path.write_text(broken := "between: [depot/orders, shop/orders]\nkind: rival\n")
    result = person.kb("link", "--rebuild", "--restore")
    assert f"{path}:2: `kind` is 'rival'" in result.err and "2 links" in result.out
    assert path.read_text() == broken
    ledger_path().write_text("{\n\n<<<")
    assert "ledger.json:3" in person.kb("link", status=2).err
    assert ledger_path().read_text() == "{\n\n<<<"


def test_a_killed_run_is_not_taken_for_a_removal(person, depot, monkeypatch):
    def die(path, content):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(reconcile, "replace_file", die)
        person.kb("link", status=130)
    assert set(person.links()) == {ADRS, ORDERS, CARTS}


@pytest.mark.parametrize("cached", [True, False])
def test_what_came_from_an_unreadable_project_or_record_is_kept(person, shop, depot, cached):
    person.kb("link")
    before = kept_files()
    shop.commit({"decisions/adrs.md": "---\nid: adrs\ntitle: [\n---\n"})
    assert "shop: decisions/adrs.md:" in person.kb("link").err
    depot.path.rename(depot.path.with_name("away"))
    if not cached:
        shutil.rmtree(cache_folder())
    result = person.kb("link", "--rebuild")
    assert "linked repository depot" in result.err and "2 projects (1 could not be read)" in result.out
    assert kept_files() == before


def test_vectors_link_a_paraphrase_and_an_outage_loses_nothing(person):
    person.project("one", decision("backups", "Nightly database backups"))
    person.project("two", decision("dumps", "Daily storage snapshots"))
    assert "Linked by words alone" in person.kb("link").err and not person.links()
    server = EmbeddingServer()
    server.synonyms = {"daily": "nightly", "storage": "database", "snapshots": "backups"}
    with settings_path().open("a") as settings:
        settings.write(f"embedding_url: {server.url}\nembedding_model: words\n")
    try:
        links = person.links()
        assert links["one/backups", "two/dumps"]["origin"] == "vectors"
        assert person.links() == links and len(server.texts()) == 2
        shutil.rmtree(cache_folder())
        server.failure = (400, {"error": {"message": "No such model."}})
        assert person.links("--rebuild") == links
    finally:
        server.stop()


def test_concepts_are_linked_and_unverified_records_only_on_request(person):
    for name, title, last in (("one", "Refunds", "window"), ("two", "Refund handling", "ledger")):
        concept = page("concept", "refunds", title, tags=["refund", "chargeback", "dispute", last])
        person.project(name, concept, page("industry", "trade", "Retail", grounding="model"))
    assert {pair: link["origin"] for pair, link in person.links().items()} == {("one/refunds", "two/refunds"): "terms"}
    assert ("one/trade", "two/trade") in person.links("--unverified")
    assert len(person.links()) == len(read_links().links) == 1
    assert len(read_links(unverified=True).links) == 2


def test_nothing_enters_a_project_and_readers_write_nothing(person, shop, depot, tmp_path):
    before = files_in(tmp_path)
    assert read_skills().skills and not read_links().links
    assert person.json("link", "--dry-run")["added"] == 3
    assert person.json("profile", "--dry-run")["changed"]
    assert files_in(tmp_path) == before
    refs = shop.refs(), depot.refs()
    for command in ("link", "skills", "profile"):
        shop.kb(command)
    assert "never enters" in shop.kb("profile", "--out", ".knowledge/profile.md", status=2).err
    assert (shop.refs(), depot.refs()) == refs
    assert shop.git("status", "--porcelain") == depot.git("status", "--porcelain") == ""


def test_two_runs_at_once_take_turns(person, depot):
    runs = [person.spawn("link") for _ in range(2)]
    assert sorted("3 added" in run.communicate()[0] for run in runs) == [False, True]
    assert len(person.links()) == 3


@pytest.mark.parametrize("command", ["link", "skills", "profile"])
def test_an_empty_state_names_the_command_to_run(person, command):
    assert "kb projects add" in person.kb(command).out
    project = person.project("new")
    assert "kb scan" in person.kb(command).out
    shutil.rmtree(project.path)
    shutil.rmtree(cache_folder())
    assert "No project could be read" in person.kb(command, status=2).out
