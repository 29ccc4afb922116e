"""What the stand-in model says, and a few conversations for it to say it about."""

import datetime

from tests.support.chats import START, ClaudeSession

BRANCH = "knowledge-proposal/chats"
CENTS = "All amounts are integer cents from here on, since floats lost a cent in the last refund run."
CENTS_TITLE = "Keep amounts as integer cents"
STORES = {"Redis": "Expires keys by itself, and we run it already.", "Postgres": "Survives a restart of the cache."}


class Script:
    def __init__(self):
        self.server = None
        self.findings = []
        self.labels = []
        # By agent: a reply that stands in for all others.
        self.broken = {}

    def finds(self, title, quote, *, kind="decision", when=None, **fields):
        """Reported for each window that holds `when`, which is the quote unless given."""
        finding = {"quote": quote, "accepted_with": "", "title": title, "statement": f"{title}.", "why": ""}
        finding |= {"lasting": True, "confidence": 0.9}
        finding |= {"decision": {"rejected": []}, "problem": {"solution": ""}}.get(kind, {})
        self.findings.append((kind, quote if when is None else when, finding | fields))

    def triages(self, when, **axes):
        self.labels.append((when, axes))

    def calls(self, agent=None):
        return len(self.server.texts(agent))

    def __call__(self, agent, text):
        if agent in self.broken:
            return self.broken[agent](text) if callable(self.broken[agent]) else self.broken[agent]
        if agent != "triage":
            return {"findings": [found for kind, when, found in self.findings if kind == agent and when in text]}
        return {
            "relevance": {"label": "work", "confidence": 0.9},
            "domain": {"topics": ["design"], "confidence": 0.9},
            "quality": {"label": "substantive", "confidence": 0.9},
            "linkage": {"label": "this-project", "confidence": 0.9},
        } | next((axes for when, axes in self.labels if when in text), {})


def topics(*names):
    return {"topics": list(names), "confidence": 0.9}


def another(home, repo, number):
    """A conversation that begins `number` days after the first."""
    start = START + datetime.timedelta(days=number)
    return ClaudeSession(home, repo.path, id=f"00000000-0000-4000-8000-{number:012}", start=start)


def choose_a_store(session, chosen="Redis"):
    prompt = session.human("Add login sessions to the shop.")
    session.asked("Where should login sessions be stored?", STORES, chosen, topic="Session store")
    session.assistant("Done.")
    return prompt


def waiting(repo, *options):
    """The records from chats, reviewed or not, by title."""
    results = repo.json("list", "--pending", *options)["results"]
    return {one["title"]: one for one in results if any(source.get("quote") for source in one["sources"])}


def every_object(repo):
    return repo.git("cat-file", "--batch-all-objects", "--batch-check").splitlines()


def all_stored_text(repo, *, reachable_only=False):
    """Of every blob and commit, and the names in every tree."""
    listing = repo.git("rev-list", "--objects", "--all").splitlines() if reachable_only else every_object(repo)
    return "\n".join(repo.git("cat-file", "-p", line.split()[0]) for line in listing)
