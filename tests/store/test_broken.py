"""Broken is never empty: an unreadable file is named with its line, and never written over."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.repos import PROPOSAL
from tests.support.samples import MONGO, POSTGRES, QUEUE, SAMPLES, adr

FAULTS = [
    ("title: Choice", "title: Choice: again", 4),
    ("\n---\n\nWe will", "\n\nWe will", 1),
    ("kind: decision", "<<<<<<< HEAD\nkind: decision\n=======\n>>>>>>> other", 3),
]


def test_three_broken_records_among_ten(repo):
    paths = [f"docs/adr/00{number}-choice.md" for number in range(10, 17)]
    repo.commit({path: adr(f"Choice {path[11:13]}", "We will choose wisely.") for path in paths})
    repo.settle()
    files = [repo.record(path)["file"] for path in paths[:3]]
    for file, (old, new, _) in zip(files, FAULTS, strict=True):
        repo.knowledge.replace(file, old, new)
    expected = [(file, line) for file, (_, _, line) in zip(files, FAULTS, strict=True)]
    repo.commit({paths[0]: None, paths[1]: adr("Choice 11", "We will choose anew.")})
    before = repo.git("rev-parse", "knowledge")

    for _ in range(2):
        for command in (["list"], ["search", "choose"], ["scan"], ["status"], ["index", "--only", "lexical"]):
            assert [(problem["file"], problem["line"]) for problem in repo.json(*command)["problems"]] == expected
            assert all(f"{file}:{line}: " in repo.kb(*command).err for file, line in expected)
    assert len(repo.records()) == 7
    assert len(repo.json("validate", status=1)["problems"]) == 3
    assert "never writes over" in repo.kb("dismiss", Path(files[0]).stem, status=2).err
    repo.kb("approve", "--all")
    assert repo.git("rev-parse", "knowledge") == before


def test_a_broken_ledger_entry_does_not_revive_its_dismissed_record(approved):
    entry = f"ledger/{approved.id(QUEUE)}.yaml"
    approved.kb("dismiss", "ADR-3")
    approved.knowledge.commit({entry: "id: [\n"})
    approved.replace(QUEUE, "Send mail through a queue", "Queue all mail")
    assert entry in approved.kb("scan").err
    assert approved.pending() == {}


def test_an_id_clash_is_reported_with_both_paths(approved):
    file = approved.record(QUEUE)["file"]
    approved.knowledge.commit({"decisions/twin.md": approved.knowledge.read(file)})
    report = approved.kb("validate", status=1).out
    assert file in report
    assert "decisions/twin.md" in report


def test_a_broken_record_on_the_proposal_stays_pending(scanned):
    file = scanned.record(QUEUE)["file"]
    scanned.knowledge.git("switch", "--quiet", PROPOSAL)
    scanned.knowledge.replace(file, "status: accepted", "status: maybe")
    scanned.knowledge.git("switch", "--quiet", "knowledge")
    assert "It stays pending" in scanned.kb("approve", "--all").err
    assert set(scanned.records()) == {MONGO, POSTGRES}
    scanned.kb("validate", "knowledge")
    scanned.kb("validate", status=1)


def test_validate_sees_uncommitted_edits_and_repairs(approved):
    file, text = approved.record(QUEUE)["file"], approved.record_text(QUEUE)
    approved.knowledge.write({file: text.replace("date: 2024-06-25", "date: soon")})
    assert f"{file}:7: " in approved.kb("validate", status=1).out
    approved.knowledge.commit({})
    approved.knowledge.write({file: text})
    approved.kb("validate")


def test_validate_warns_of_supersessions_that_lead_nowhere_or_in_a_circle(approved):
    approved.edit_record(MONGO, "kind:", f"supersedes: [{approved.id(POSTGRES)}, no-such-record]\nkind:")
    warnings = approved.kb("validate").err
    assert "no-such-record" in warnings
    assert "in a circle" in warnings
    assert set(approved.search("orders")) == {MONGO, POSTGRES}


@pytest.mark.parametrize(
    "command", [["scan"], ["list"], ["search", "orders"], ["validate"], ["config", "review", "local"]]
)
def test_a_newer_format_is_refused_and_left_alone(approved, command):
    approved.kb("search", "orders")
    approved.knowledge.commit({"kb.yaml": "format: 2\nreview: {by: committee}\n"})
    before = approved.refs()
    assert "Upgrade kb" in approved.kb(*command, status=2).err
    assert approved.refs() == before


def test_broken_settings_are_named_with_their_line(approved):
    approved.knowledge.commit({"kb.yaml": "format: 1\nreview: sometimes\n"})
    assert "kb.yaml:2: " in approved.kb("scan", status=2).err
    assert "kb.yaml:2: " in approved.kb("validate", status=1).out


def test_a_misspelt_setting_is_pointed_out(approved):
    approved.knowledge.commit({"kb.yaml": "format: 1\nexlude: [docs/]\n"})
    assert "Did you mean `exclude`?" in approved.kb("scan").err
    assert set(approved.records()) == set(SAMPLES)


def test_the_hook_stops_only_a_broken_commit_of_knowledge(approved, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    shutil.copy(Path(__file__).parents[2] / "hooks" / "pre-commit", approved.path / ".git/hooks/pre-commit")
    with pytest.raises(AssertionError, match="must be one of"):
        approved.edit_record(QUEUE, "status: accepted", "status: maybe")
    approved.commit({"code.py": "pass\n"})
    approved.edit_record(QUEUE, "status: maybe", "status: proposed")
    assert approved.record(QUEUE)["status"] == "proposed"


def test_a_record_that_is_renamed_and_broken_is_not_taken_for_dismissed(approved):
    broken = approved.record_text(QUEUE).replace("status: accepted", "status: [")
    approved.knowledge.commit({approved.record(QUEUE)["file"]: None, "decisions/mail.md": broken})
    assert approved.json("list", "--dismissed")["results"] == []
