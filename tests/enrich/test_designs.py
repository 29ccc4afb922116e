import pytest

from kb.sources.documents.designs import read_design
from tests.enrich.script import ALSO, CHOICE, DESIGN, SUBTLE, enrich, finding, forget_caches, pages

ONLY = ("--only", "decisions")
GRPC, CENTS = "Use gRPC over REST for internal calls", "Keep prices in whole cents"


def stated(text, path="docs/design.md", encoding="utf-8"):
    design = read_design(path, text.encode(encoding))
    return [one.statement for one in design.paragraphs if one.statement] if design else []


@pytest.mark.parametrize(
    ("text", "title", "why"),
    [
        (CHOICE, GRPC, "The schemas are checked."),
        (
            "**Decision:** Keep sessions in Redis.\n\n**Rationale:** they expire.",
            "Keep sessions in Redis",
            "They expire.",
        ),
        ("After a trial, we decided not to shard the ledger.", "Do not shard the ledger", ""),
        ("Kafka was chosen over NATS because it replays.", "Use Kafka over NATS", "It replays."),
        ("## Key decisions\n\n- **One writer for each file**: two would need a lock.", "One writer for each file", ""),
    ],
)
def test_plain_statements_are_taken(text, title, why):
    assert [(one.title, one.why) for one in stated(text)] == [(title, why)]


@pytest.mark.parametrize(
    "text",
    [
        "If we chose Kafka for events, we would need a cluster.",
        "Should we use Kafka instead of NATS?",
        "We chose this because it is simple.",
        "Originally, we chose MongoDB for orders.",
        "We chose not to follow this approach because it is slow.",
        "Decision: TBD after the trial",
        f"```\n{CHOICE}\n```",
        f"~~{CHOICE}~~",
        f"# Design\n\nStatus: withdrawn\n\n{CHOICE}",
    ],
)
def test_what_is_open_or_past_is_not(text):
    assert stated(text) == []


def test_only_designs_are_read_however_they_were_saved():
    for path in ("docs/guide.md", "specs/05_ARCHIVE/a.md", "tests/design.md"):
        assert stated(CHOICE, path) == []
    assert len(stated(f"We chose a logo in blue.\n\n## Design decisions\n\n{CHOICE}", "README.md")) == 1
    assert (
        stated(CHOICE.replace(" for ", "\r\nfor "), encoding="utf-16") == stated(CHOICE) == stated(CHOICE, "design.rst")
    )
    assert "hunter2" not in str(*stated("We chose postgresql://shop:hunter2@db/orders for all orders."))


def test_a_record_is_reviewed_by_its_quote_and_is_stale_without_it(shop):
    assert CHOICE in shop.kb("enrich", *ONLY).out
    assert CHOICE in shop.kb("review", "--list").out
    shop.settle()
    shop.replace(DESIGN, "gRPC over", "**gRPC**\nover")
    assert (enrich(shop, *ONLY), shop.rescan(), shop.record(DESIGN)["stale"]) == ({}, {}, False)
    shop.replace(DESIGN, "We chose", "Nobody chose")
    assert shop.record(DESIGN)["stale_reason"] == f"{DESIGN} no longer holds its quote"
    assert enrich(shop, *ONLY) == {GRPC: "removed"}
    shop.replace(DESIGN, "Nobody chose", "We chose")
    assert enrich(shop, *ONLY) == {}
    shop.commit({DESIGN: None, "ARCHITECTURE.md": shop.read(DESIGN)})
    assert enrich(shop, *ONLY) == {GRPC: "changed"}


def test_excluded_documents_and_repeats_give_nothing(shop):
    shop.commit(
        {"docs/adr/0001-grpc.md": f"# {GRPC}\n\nStatus: accepted\n\n## Decision\n\nWe chose Buf for schemas.\n"}
    )
    shop.commit({"private/design.md": "We chose Vault for all keys.\n"})
    shop.kb("scan")
    shop.kb("config", "exclude", "private/")
    assert enrich(shop, *ONLY) == {}


def test_a_models_findings_are_checked_and_a_dismissal_outlasts_its_wording(shop, model):
    invented, unsupported = finding("Prices are kept in euros.", "Keep euros"), finding(ALSO, "Deploy on Fridays")
    model.answer["design-decision"] = {"findings": [invented, unsupported, finding("prices are kept in whole")]}
    assert enrich(shop, *ONLY) == {GRPC: "new", CENTS: "new"}
    page = pages(shop, "decision")[CENTS]
    assert page["sources"][0]["quote"] == SUBTLE
    shop.kb("dismiss", page["id"], "--reason", "obvious")
    forget_caches(shop)
    model.answer["design-decision"] = {"findings": [finding(ALSO, "Avoid rounding of money")]}
    assert enrich(shop, *ONLY) == {GRPC: "new"}
    shop.kb("restore", page["id"])
    assert len(enrich(shop, *ONLY)) == 2
