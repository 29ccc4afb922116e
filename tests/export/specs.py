"""An approved spec with three tasks, in a repository whose remote is on a forge."""

import yaml

SPEC = "add-refunds-1a2b3c"
FILE = f"specs/{SPEC}.md"
TABLE, API, MAIL = TITLES = ["Add the refunds table", "Serve refunds", "Mail the shopper"]


def tasks(decisions=(), **changes):
    """A change of None takes the task out."""
    usual = {
        "table": {"title": TABLE, "files": ["services/orders/db.py"], "decisions": list(decisions)},
        "api": {"title": API, "depends_on": ["table"], "signatures": ["refund(id: int | None)"]},
        "mail": {"title": MAIL, "depends_on": ["api"], "acceptance": ["One mail for each refund"]},
    }
    names = [name for name in usual | changes if changes.get(name, {}) is not None]
    return [{"id": name} | usual.get(name, {}) | changes.get(name, {}) for name in names]


def spec_text(body="Shoppers get their money back.", plan=None, title="Add refunds"):
    block = yaml.safe_dump({"tasks": plan or tasks()}, sort_keys=False)
    return f"---\nid: {SPEC}\nkind: spec\ntitle: {title}\n---\n\n## Goal\n\n{body}\n\n## Tasks\n\n```yaml\n{block}```\n"


def approve(repo, *arguments, **named):
    repo.knowledge.commit({FILE: spec_text(*arguments, **named)})


def name_the_forge(repo):
    """The address is only ever printed."""
    repo.git("config", "remote.origin.url", "https://github.com/acme/shop.git")
    return repo


def other_clone(repo, name="other"):
    return name_the_forge(repo.clone(name))


def export(repo, server, *options, status=0):
    return repo.kb("export", server.name, SPEC, *options, status=status)
