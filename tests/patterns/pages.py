from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.patterns import pattern_for
from kb.store.store import Store


def form_of(repo, name=None, purpose="decision"):
    return pattern_for(Catalog(Store(Repository(repo.path)), REVIEWED), name, purpose)


def page_of(repo):
    (page,) = (repo.path / ".knowledge/patterns").iterdir()
    return page


def edit_pattern(repo, old, new, original=None):
    page = page_of(repo)
    text = original or page.read_text("utf-8")
    assert old in text
    page.write_text(text.replace(old, new), "utf-8")
    repo.git("-C", ".knowledge", "commit", "--quiet", "--all", "--message", "Edit the pattern")


def proposed_patterns(repo):
    return [change["change"] for change in repo.json("scan")["changes"] if change["kind"] == "pattern"]
