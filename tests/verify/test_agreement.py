import pytest

from kb.agents.runtime import open_runtime
from kb.base.progress import silently
from kb.base.repository import Repository
from kb.check.verify.agreement import findings_in, rivals
from kb.check.verify.agreement.positions import Position
from kb.check.verify.agreement.rules import verdict_on
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.index.shortlist import Shortlist
from kb.pipeline.derived import Derived, derive
from kb.records.summary import Summary
from kb.review.description import description_of
from kb.review.offer import Offer
from kb.store.proposal import Proposal
from kb.store.store import Store
from kb.store.transaction import Writer
from tests.support.model_server import ModelServer
from tests.support.pages import page
from tests.support.samples import POSTGRES, adr

REDIS = page("redis", "Use Redis for sessions", date="2024-05-01")
MEMCACHED = page("memcached", "Store sessions in Memcached", date="2023-02-01")


def position(text):
    title, _, body = text.partition(" | ")
    return Position(Summary(id="one", kind="decision", title=title, file=""), body)


def findings(repo, *pages):
    repo.knowledge.commit({path: text for one in pages for path, text in one.items()})
    repository = Repository(repo.path)
    return findings_in(Catalog(Store(repository), REVIEWED), open_runtime(repository, command="verify"), silently)


@pytest.mark.parametrize(
    ("one", "other", "check"),
    [
        ("Use Redis for sessions", "Store sessions in Memcached", "rival-choices"),
        ("Use PostgreSQL", "Use MySQL as the main database", "rival-choices"),
        ("Write workers in Go", "Use Rust for workers", "rival-choices"),
        ("Use tabs for indentation", "Use spaces for indentation", "rival-choices"),
        ("Use Stripe for payments", "Adopt Adyen for payments", "rival-choices"),
        (
            "Session store | We will use Redis.",
            'Storing sessions | Chosen option: "DynamoDB", because',
            "rival-choices",
        ),
        ("Use Redis for sessions", "Never use Redis", "opposite"),
        ("Allow force pushes to main", "Do not allow force pushes to main", "opposite"),
        ("Sessions expire after 30 minutes", "Sessions expire after 2 hours", "amounts"),
        (
            "Use polling for order updates",
            "Order updates | Push.\n\n## Rejected\n\n- Polling: slow",
            "chooses-rejected",
        ),
        ("Use Postgres for orders", "Store orders in PostgreSQL", "same-choice"),
        ("Enable query caching", "Disable query caching", "opposite"),
        ("Drop the legacy gateway", "Remove the legacy gateway", "same-choice"),
        ("Sign every release", "Sign each release", "same-words"),
        ("Use Redis for sessions", "Use PostgreSQL for orders", None),
        ("Use Redis for sessions", "Use Redis for rate limits", None),
        ("Use Redis", "Use PostgreSQL", None),
        ("Use PostgreSQL for orders", "Use Kafka for orders", None),
        ("Use Terraform for AWS", "Use Terraform for Azure", None),
        ("Run orders on Kubernetes", "Write orders in Go", None),
        ("Use Jest for testing", "Use Cypress for testing", None),
        ("Use Redis for sessions", "Never use Redis for orders", None),
        ("Store files in S3", "Store files in Redis | We will use Redis in front of S3.", None),
        ("Backups for MySQL", "Backups for PostgreSQL", None),
        ("Migration phase 1", "Migration phase 2", None),
        ("Networking | Flatten all subnets into one.", "Networking | Each region gets its own address range.", None),
        ("Use MongoDB for logs", "Use PostgreSQL for orders | Yes.\n\n## Rejected\n\n- MongoDB: no joins", None),
    ],
)
def test_two_records_are_judged_alike_in_either_order(one, other, check):
    verdicts = [verdict_on(position(one), position(other)), verdict_on(position(other), position(one))]
    assert [verdict and verdict.check for verdict in verdicts] == [check, check]


def test_a_conflict_is_ordered_by_date_and_its_hint_settles_it(approved):
    (finding,) = findings(approved, REDIS, MEMCACHED).findings
    assert (finding.kind, finding.records) == ("conflict", ("memcached", "redis"))
    assert approved.records()["Store sessions in Memcached"]["current"]

    approved.kb(*finding.hint.split("`")[1].split()[1:])
    assert findings(approved).findings == []


def test_proposals_guesses_and_other_services_are_in_no_conflict(approved):
    assert not findings(
        approved,
        page("redis", "Use Redis for sessions", services=["web"], sources=[{"path": "web/docs/adr/1.md"}]),
        page("proposal", "Use MongoDB for sessions", status="proposed"),
        page("guess", "Use MySQL for sessions", grounding="model"),
        page("admin", "Use Memcached for sessions", services=["admin"], sources=[{"path": "admin/docs/adr/1.md"}]),
        page("shop", "Use Cassandra for sessions", sources=[{"path": "shop/docs/adr/1.md"}]),
    ).findings


def test_a_doubtful_record_is_named_until_a_person_edits_it(approved):
    def propose(store):
        proposal = Proposal(store, "enrich")
        wanted = [
            Derived(f"{sure}", "intent", {"title": title}, sure) for title, sure in (("Grow", 0.4), ("Ship", 0.9))
        ]
        proposal.amend(derive(proposal, wanted, lambda entry: True))
        proposal.save()

    Writer(Repository(approved.path)).run(propose)
    assert [finding["kind"] for finding in approved.json("review")["findings"]] == ["low-confidence"]
    approved.kb("approve", "--all")
    (finding,) = findings(approved).findings
    assert "“Grow” was 40% sure" in finding.message

    approved.edit_record("Grow", "title: Grow", "title: Grow abroad")
    assert findings(approved).findings == []


def test_a_reviewer_sees_only_what_the_proposal_takes_part_in(approved):
    findings(approved, REDIS, MEMCACHED)
    approved.commit({"docs/adr/0004-mysql.md": adr("4. Store orders in MySQL", "We will.", date="2025-01-01")})
    approved.kb("scan")
    command = f"`kb supersede {approved.id(POSTGRES)} --by {approved.id('docs/adr/0004-mysql.md')}`"

    description = description_of(Offer(Proposal(Store(Repository(approved.path)), "decisions")), 60_000)
    assert "### In conflict (1)" in description
    for text in (description, approved.kb("review", "--list").out):
        assert command in text and "Memcached" not in text


def test_a_dismissed_finding_is_not_put_to_the_reviewer_again(approved):
    (finding,) = findings(approved, page("mysql", "Store orders in MySQL")).findings
    approved.replace(POSTGRES, "reports need joins", "audits need joins")
    approved.kb("scan")
    assert [one["id"] for one in approved.json("review")["findings"]] == [finding.id]

    approved.kb("dismiss", finding.id, "--reason", "Both run during the move")
    assert approved.json("review")["findings"] == []


@pytest.mark.parametrize(("quote", "count"), [("once a week", 1), ("words of its own", 0)])
def test_a_model_judges_only_what_the_rules_could_not_and_must_quote(approved, quote, count):
    said = {"first_quote": "after each merge", "second_quote": quote, "reason": "Two rhythms.", "relation": "conflict"}
    with ModelServer(lambda agent, text: said | {"confidence": 0.9}) as server:
        server.configure()
        rhythms = page("a", "Release the shop after each merge"), page("b", "Release the shop once a week")
        found, notes = findings(approved, REDIS, MEMCACHED, *rhythms)

    assert [one.records for one in found if one.grounding == "model"] == [("a", "b")] * count
    assert len(server.texts()) == 1 and len(notes) == 1 - count


def test_a_look_up_among_common_terms_is_bounded_and_still_follows_a_rare_one():
    shortlist = Shortlist(most=1000, effort=50)
    shortlist.add(["use", "redis"], "rare")
    for number in range(500):
        shortlist.add(["use", f"x{number}"], number)

    near = shortlist.near(["use", "redis"])
    assert near[0] == "rare" and len(near) <= 50


def test_every_family_that_rivals_name_is_in_the_table():
    items = [item for names in (rivals._EXCLUSIVE | rivals._OTHERS).values() for item in names.split(", ")]
    assert [item for item in items if not rivals._named_by(item)] == []
    assert rivals.families_of(rivals.product_terms("Azure Pipelines")) >= {"ci cd pipeline runner"}
