"""A small team's records, on sessions, invoices and fonts."""

from tests.support.pages import page

RECORDS = [
    page("cookies", "Keep sessions in signed cookies", date="2022-01-10"),
    page("redis", "Keep sessions in Redis", date="2024-02-01", supersedes=["cookies"]),
    page("expiry", "Sessions expire after an idle hour", kind="business-rule"),
    page("numbers", "Invoice numbers have no gaps", kind="business-rule"),
    page("twice", "An invoice number was issued twice", kind="problem"),
    page("fonts", "Serve fonts from our own domain", "Visitors are not tracked, and invoices look alike."),
]
SESSIONS = {"cookies", "redis", "expiry"}
ROTATION = page("rotation", "Rotate sessions at each login")


def decide(repo, *pages):
    repo.knowledge.commit({path: text for one in pages for path, text in one.items()})


def concepts(repo, *options):
    """Runs the command, and gives the concepts by their titles."""
    return {concept["title"]: concept for concept in repo.json("concepts", *options)["concepts"]}


def proposed(repo, *options):
    return {(change["change"], change["title"]) for change in repo.json("concepts", *options)["changes"]}
