from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.why import governing
from kb.store.store import Store
from tests.support.samples import POSTGRES, QUEUE


def governed(repo, files):
    return governing(Catalog(Store(Repository(repo.path)), REVIEWED), files)


def test_the_most_specific_decision_comes_first_each_with_its_paths(approved, decide):
    decide("any-python", applies_to=["*.py"])
    decide("all-services", applies_to=["services/**", "!services/legacy/**"])
    decide("orders-service", services=["orders"])
    decide("an-idea", status="proposed", applies_to=["services/**"])
    decide("given-up", status="deprecated", applies_to=["services/**"])
    files = {"services/orders/db.py": None, "services/legacy/mail.go": "// See ADR-0003.\n", "README.md": "ADR-3"}
    assert list(governed(approved, files).items()) == [
        (approved.id(QUEUE), ["services/legacy/mail.go"]),
        (approved.id(POSTGRES), ["services/orders/db.py"]),
        ("all-services", ["services/orders/db.py"]),
        ("any-python", ["services/orders/db.py"]),
        ("orders-service", ["services/orders/db.py"]),
    ]


def test_a_comment_that_names_a_replaced_decision_leads_to_its_successor(approved):
    assert governed(approved, {"a.py": "x = 1  # adr 1"}) == {approved.id(POSTGRES): ["a.py"]}
