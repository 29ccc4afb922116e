"""What a scan learns, and when it proposes a change."""

import shutil

import pytest

from kb.base.errors import KbError
from tests.patterns.pages import edit_pattern, form_of, page_of, proposed_patterns
from tests.patterns.teams import design, family, nygard
from tests.support.repos import Repo

TEMPLATE = (
    "# NUMBER. TITLE\n\nDate: DATE\nTicket: LINK\n\n## Status\n\n## Context\n\n## Decision\n\n### {option}\n\n"
    "## Consequences\n\n<!-- This is optional. -->\n## Risks\n"
)


def test_a_design_family_has_its_headings_in_order_with_roles_fields_and_terms(team_with):
    repo = team_with(family(design) | family(nygard))
    form = form_of(repo, purpose="design")
    assert [(one.text, one.role, one.usual) for one in form.headings] == [
        ("Background", "context", True),
        ("Architecture", "design", True),
        ("Risks", "risks", False),
        ("Test plan", "testing", True),
        ("Rollout", "rollout", True),
    ]
    assert (form.folder, form.fields) == ("docs/design", ("Owner",))
    assert form.opening == "# Design: ${title}\n\nOwner: ${authors}"
    assert "API" in form.terms
    assert form_of(repo).folder == form_of(repo, "adr", "design").folder == "docs/adr"
    with pytest.raises(KbError, match="No reviewed pattern"):
        form_of(repo, "memos")


def test_a_pattern_is_used_only_once_reviewed_and_never_an_adr_for_a_design(tmp_path):
    repo = Repo.create(tmp_path / "team")
    repo.commit(family(nygard))
    assert proposed_patterns(repo) == ["new"]
    assert "No pattern has been reviewed" in repo.kb("new", "Use Redis", "--document", status=2).err
    repo.kb("approve", "--all")
    assert form_of(repo).file_name == "${number:4}-${slug}.md"
    assert form_of(repo, purpose="design") is None


def test_a_few_documents_or_unlike_ones_give_no_pattern(repo):
    repo.commit({f"docs/architecture/{name}.md": f"# {name}\n\n## On {name}\n\nText.\n" for name in "abcde"})
    assert proposed_patterns(repo) == []


def test_a_template_counts_most_unless_the_documents_ignore_it(team):
    team.commit({"docs/adr/template.md": "# Title\n\n## Problem\n\n## Outcome\n\n## Links\n"})
    assert proposed_patterns(team) == []
    team.commit({"docs/adr/template.md": TEMPLATE})
    team.settle()
    form = form_of(team)
    assert (form.template, form.fields) == ("docs/adr/template.md", ("Date", "Ticket"))
    assert [(one.text, one.usual) for one in form.headings[-2:]] == [("Consequences", True), ("Risks", False)]


def test_a_template_alone_starts_a_family(team_with):
    repo = team_with({"docs/adr/template.md": TEMPLATE})
    assert repo.kb("new", "Use Redis", "--print").out.startswith("# 1. Use Redis\n\nDate: 20")


def test_more_documents_in_the_usual_form_cause_no_diff(team):
    more = dict(nygard(n, f"Choice {n}") for n in range(6, 13))
    team.commit({path: text.replace("Ledger API", "Billing SDK") for path, text in more.items()})
    assert proposed_patterns(team) == []


def test_two_clones_write_the_same_bytes_with_or_without_caches(team):
    other = team.clone("other", "--single-branch")
    other.git("remote", "remove", "origin")
    other.settle()
    assert page_of(other).read_bytes() == page_of(team).read_bytes()
    shutil.rmtree(team.path / ".git/kb")
    assert proposed_patterns(team) == []


def test_an_unreadable_document_removes_nothing_and_a_deleted_one_may(team_with):
    files = dict(list(family(design).items())[:3])
    repo, path = team_with(files), min(files)
    repo.commit({path: f"<<<<<<< ours\n{files[path]}=======\n>>>>>>> theirs\n"})
    scan = repo.json("scan")
    assert (scan["changes"], [problem["file"] for problem in scan["problems"]]) == ([], [path])
    repo.commit({path: None})
    assert proposed_patterns(repo) == ["removed"]


def test_an_edit_is_used_and_survives_a_change_of_form(team):
    edit_pattern(team, "- Consequences [consequences]", "- Consequences [consequences]\n- Cost [in euros]")
    team.commit({path: text.replace("Date:", "Decided:") for path, text in family(nygard).items()})
    team.settle()
    text = team.kb("new", "Use Redis", "--print", "--date", "2025-01-02").out
    assert "Decided: 2025-01-02" in text and text.endswith("## Consequences\n\n## Cost [in euros]\n")


def test_a_dismissal_lasts_until_it_is_restored(tmp_path):
    repo = Repo.create(tmp_path / "team")
    repo.commit(family(nygard))
    repo.kb("scan")
    repo.kb("dismiss", "adrs-in", "--reason", "We are leaving this form.")
    assert "new" not in proposed_patterns(repo)
    repo.kb("restore", "adrs-in")
    assert proposed_patterns(repo) == ["new"]
