from tests.enrich.script import enrich, pages, text_of

ONLY = ("--only", "gaps")
STORE, TABLE = "No decision explains why PostgreSQL is used", "No record describes the table products"
ADR = "# {}\n\nStatus: accepted\n\n## Decision\n\nIt is so.\n"


def test_a_gap_cites_its_evidence_and_goes_once_an_approved_record_fills_it(shop):
    assert "`kb scan`" in shop.kb("enrich", *ONLY).err
    shop.settle()
    assert enrich(shop, *ONLY) == {STORE: "new", TABLE: "new"}
    page = pages(shop, "gap")[STORE]
    assert "compose.yaml" in [source["path"] for source in page["sources"]]
    assert "used by `orders`" in text_of(shop, page)
    shop.kb("approve", "--all")
    shop.commit(
        {"docs/adr/0001-a.md": ADR.format("Use Postgres"), "docs/adr/0002-b.md": ADR.format("A product is sold")}
    )
    shop.kb("scan")
    assert enrich(shop, *ONLY) == {}
    shop.kb("approve", "--all")
    assert enrich(shop, *ONLY) == {STORE: "removed", TABLE: "removed"}


def test_a_decision_of_the_same_run_fills_a_gap(shop):
    shop.commit({"ARCHITECTURE.md": "We chose PostgreSQL for orders.\n"})
    shop.kb("scan")
    assert STORE not in enrich(shop)
    assert shop.json("enrich")["touched"] == []


def test_few_services_are_named_and_a_dismissal_brings_up_no_other(shop):
    names = ["ant", "bee", "cod", "doe", "eel", "fox"]
    addresses = "".join(f"      {name.upper()}_URL: http://{name}:80\n" for name in names)
    services = "".join(f"  {name}:\n    build: ./{name}\n    environment:\n{addresses}" for name in names)
    code = "import os\n" + "".join(f"os.environ['{name.upper()}_URL']\n" for name in names)
    files = {f"{name}/{file}": text for name in names for file, text in (("main.py", code), ("Dockerfile", "FROM x"))}
    shop.commit(files | {"compose.yaml": f"services:\n{services}", "orders/schema.sql": None})
    shop.settle()
    assert len(enrich(shop, *ONLY)) == 3
    shop.kb("dismiss", pages(shop, "gap")["No decision covers the busy service ant"]["id"], "--reason", "plain")
    assert len(enrich(shop, *ONLY)) == 2
