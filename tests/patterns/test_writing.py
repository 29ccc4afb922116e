"""`kb new --document` writes what a scan reads back, and only where it may."""

import pytest

from tests.patterns import teams
from tests.patterns.pages import edit_pattern, page_of, proposed_patterns
from tests.patterns.teams import family, keps, nygard

TITLE = "Prices: cache them in Redis"
SLUG = "prices-cache-them-in-redis"
PARTS = ("-m", "We will cache prices.", "--why", "They seldom change.", "--date", "2025-01-22", "--status", "accepted")


@pytest.mark.parametrize(
    ("files", "path", "number", "looks"),
    [
        (family(nygard), f"docs/adr/0006-{SLUG}.md", "ADR-6", "## Status\n\n✅ Accepted\n"),
        (family(teams.front_matter), f"decisions/ADR-006-{SLUG}.md", "ADR-6", "deciders: []\nlayout: record\n"),
        (family(teams.table), f"adr/6_{SLUG.replace('-', '_')}.md", "ADR-6", "| Approved | 22.01.2025 |"),
        (family(teams.french), f"docs/adr/2025-01-22-{SLUG}.md", None, "**Date :** 22 janvier 2025"),
        (family(teams.mail_header), "peps/pep-0006.rst", "PEP-6", "Created: 22-Jan-2025\n"),
        (family(teams.attributes), f"adr/ADR006-{SLUG}.adoc", "ADR-6", "* Status: {status}\n\n== Context"),
        (keps(), f"keps/sig-apps/106-{SLUG}/README.md", "KEP-106", f"# KEP-106: {TITLE}\n"),
    ],
    ids=["nygard", "front matter", "table", "french", "mail header", "attributes", "sidecar"],
)
def test_the_next_document_is_read_back_and_leaves_the_pattern_alone(team_with, files, path, number, looks):
    repo = team_with(files)
    earlier = repo.id(min(files))
    repo.kb("new", TITLE, "--document", *PARTS, "--supersedes", earlier)
    assert looks in repo.read(path)
    assert repo.git("diff", "--cached", "--name-only") == ""
    repo.commit({})
    assert proposed_patterns(repo) == []
    repo.kb("approve", "--all")
    record = repo.record(path)
    found = [record[name] for name in ("title", "status", "date", "number", "supersedes")]
    assert found == [TITLE, "accepted", "2025-01-22", number, [earlier]]
    assert "We will cache prices.\n\n## Why\n\nThey seldom change." in repo.record_text(path)


def test_the_number_follows_the_working_tree_the_source_branch_and_the_ledger(team):
    def next_name(*options):
        return team.json("new", "Next", "--print", *options)["files"][0]["path"].removeprefix("docs/adr/")

    path, text = nygard(7, "Try a mesh")
    team.commit({path: text})
    team.git("switch", "--quiet", "--create", "older", "HEAD~")
    assert next_name() == "0008-next.md"
    team.git("switch", "--quiet", "main")
    team.kb("scan")
    team.kb("dismiss", "ADR-7", "--reason", "A trial.")
    team.commit({path: None})
    assert next_name() == "0008-next.md"
    team.write({"docs/adr/drafts/0011-draft.md": "# Draft\n"})
    assert (next_name(), next_name("--number", "40")) == ("0012-next.md", "0040-next.md")


def test_a_file_is_never_overwritten_and_no_option_is_dropped(team):
    path, text = nygard(5, "Pin images")
    assert "exists already" in team.kb("new", "Pin images", "--number", "5", status=2).err
    assert team.read(path) == text
    assert "front matter" in team.kb("new", "Next", "--document", "--applies-to", "src/**", status=2).err
    assert "--service" in team.kb("new", "Next", "--document", "--service", "orders", status=2).err
    assert "needs a title" in team.kb("new", " ", "--document", status=2).err
    assert team.git("status", "--porcelain") == ""
    printed = team.kb("new", "Next", "--print", "--tag", "cost", "--rejected", "A mesh").out
    assert "Tags: cost" in printed and "## Alternatives\n\n- A mesh" in printed
    assert "--document" in team.kb("new", "A record", "-m", "So be it.").err


def test_a_logs_next_entry_is_printed(team_with):
    entries = (
        f"## {n}. {title}\n\nStatus: accepted\nContext: Load.\nDecision: Do.\n"
        for n, title in enumerate(teams.TITLES, 1)
    )
    repo = team_with({"DECISIONS.md": "# Decisions\n\n" + "\n".join(entries)})
    assert "--print" in repo.kb("new", "Next", "--document", status=2).err
    printed = repo.kb("new", "Next", "--print", "-m", "Go.", "--why", "Time.").out
    assert printed == "## 6. Next\n\nStatus: accepted\nContext: Time.\nDecision: Go.\n"


def test_an_edited_pattern_leads_nowhere_else_and_its_faults_are_named(team, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (team.path / "linked").symlink_to(outside)
    folder, name = "folder: docs/adr", "${number:4}-${slug}.md"
    original = page_of(team).read_text("utf-8")
    for old, new, message in [
        (folder, "folder: ../outside", "not a plain path"),
        (folder, f"folder: {outside}", "not a plain path"),
        (folder, "folder: .GIT/hooks", "not a plain path"),
        (folder, "folder: .knowledge/decisions", "not a plain path"),
        (folder, "folder: linked/adr", "is a link"),
        (name, "${slug}/../../../../outside/a.md", "not a plain path"),
        (name, "${slug}.py", "not a document"),
        ("${title}", "${titel}", "does not know"),
        ("    Date:", "Date:", "indented"),
        ("family: adr", "family: memo", "must be one of"),
    ]:
        edit_pattern(team, old, new, original)
        assert message in team.kb("new", "Next", "--document", status=2).err
    assert not list(outside.iterdir())
    assert team.git("status", "--porcelain").split() == ["??", "linked"]
