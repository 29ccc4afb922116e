"""Records are found by content as well as folder, and nothing else is taken for one."""

import pytest

from kb.sources.documents import is_document, read_document, sidecars, stated_alone
from tests.documents.scanning import record, scan

LICENCE = "<!--\nCopyright the project.\nLicensed under the Apache License.\n-->\n"
BODY = "\n## Context\n\nRefunds need a transaction.\n\n## Decision\n\nOrders move.\n"


def test_records_under_a_licence_comment_are_imported_and_the_rest_is_explained():
    findings = scan(
        {
            "docs/decisions/0001-a.md": f"{LICENCE}---\nstatus: accepted\n---\n# A\n{BODY}",
            "docs/decisions/0002-b.md": f"{LICENCE}# B\n\n## Status\n\nRejected\n{BODY}",
            "docs/decisions/0003-c.md": f"{LICENCE}# C\n\n* Status: proposed\n{BODY}",
            "docs/decisions/0004-d.md": f"{LICENCE}# D\n\n| Key | Value |\n|-|-|\n| Status | Deprecated |\n{BODY}",
            "docs/decisions/0005-e.md": f"{LICENCE}# E\n\nStatus: simmering\n{BODY}",
            "docs/decisions/template.md": f"{LICENCE}# Title\n\nStatus: accepted\n{BODY}",
            "docs/decisions/README.md": f"{LICENCE}# Decisions\n\n- [A](0001-a.md)\n- [B](0002-b.md)\n",
        }
    )
    statuses = {found.title: found.status for found in findings.decisions}
    assert statuses == {"A": "accepted", "B": "rejected", "C": "proposed", "D": "deprecated", "E": "unknown"}
    readme, template = findings.skipped
    assert "index" in readme.message and "template" in template.message
    (warning,) = findings.warnings
    assert (warning.path, warning.line) == ("docs/decisions/0005-e.md", 7)
    assert '"simmering"' in warning.message


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("README.md", "# Shop\n\nStatus: active\n\n## Motivation\n\nSell things.\n", "index"),
        ("CHANGELOG.md", record(), "standard files"),
        ("vendor/lib/docs/adr/0001-a.md", record(), "someone else's"),
        ("pkg/integration-tests/docs/adr/0001-a.md", record(), "test data"),
        (".github/ISSUE_TEMPLATE/decision.md", record(), "template"),
        ("blog/2024-03-21-why-postgresql.md", record(), "blog"),
        ("docs/adr/0000-template.md", record(), "template"),
        ("docs/adr/new.md", record("{Short title}"), "template"),
        ("docs/adr/blank.md", record(status="Proposed | Accepted | Rejected"), "template"),
        (
            "docs/adr/0007-a.md",
            "# A\n\n## Status\n\n{Proposed|Accepted|Declined}\n\n## Decision\n\n> Say it.",
            "template",
        ),
        ("docs/adr/README.md", f"# Records\n\nEach has these parts.\n{BODY}\n## Consequences\n\nMore.\n", "index"),
        ("docs/adr/0005-storage/01-runs.md", "# Runs\n\nThe first took a minute.\n", "neither"),
        ("reports/2024-03-21-a.md", "# A\n\nStatus: final\n\n## Summary\n\n## Problem\n\n## Solution\n", "neither"),
        ("docs/adr/writing-guide.md", "# Writing guide\n\n## Overview\n\nKeep it short.\n", "guide"),
        ("notes/2024-03-21.md", f"# Sync\n\n## Attendees\n\nAll.\n{BODY}\n## Options\n\n- One\n", "meeting"),
        ("course/03-making-decisions/01-if.md", "# If\n\n## Summary\n\nBranches choose.\n", "neither"),
        (
            "docs/api/orders.md",
            "# Orders\n\n## Overview\n\nText.\n\n## Status\n\nThe HTTP code.\n\n## Options\n",
            "neither",
        ),
        (
            "docs/managing-decision-logs.md",
            "# Logs\n\n## 1. Enable\n\nSet it.\n\n## 2. Upload\n\nSend it.\n",
            "neither",
        ),
    ],
)
def test_other_documents_are_skipped_with_a_reason(path, text, reason):
    findings = scan({path: text})
    assert findings.decisions == []
    (skipped,) = findings.skipped
    assert reason in skipped.message


@pytest.mark.parametrize("path", ["docs/adr/0012-email-template.md", "docs/adr/tests/0001-a.md", "services/storage.md"])
def test_records_that_only_resemble_those_are_kept(path):
    assert len(scan({path: record()}).decisions) == 1


def test_a_thin_document_is_a_record_only_among_records():
    thin = {"text/0003-c.md": "Status: simmering\n\nOrders move to PostgreSQL next spring.\n"}
    neighbours = {"text/0001-a.md": record(), "text/0002-b.md": record()}
    assert scan(thin).decisions == []
    among = scan(thin | neighbours).decisions[-1]
    (alone,) = stated_alone("text/0003-c.md", read_document("text/0003-c.md", thin["text/0003-c.md"].encode(), {}))
    assert alone == among


def test_an_included_file_is_taken_whatever_it_looks_like():
    (found,) = scan({"tests/why.txt": "We keep orders in PostgreSQL."}, included=["tests/why.txt"]).decisions
    assert (found.title, found.decision) == ("Why", "We keep orders in PostgreSQL.")


def test_documents_and_sidecars_are_known_by_name():
    assert all(map(is_document, ["a.md", "docs/A.MD", "b.rst", "c.adoc"]))
    assert not any(map(is_document, ["md", "a.md/b", "kep.yaml", "a.py"]))
    assert "keps/1-a/kep.yaml" in sidecars("keps/1-a/README.md")
    assert sidecars("keps/1-a/notes.md") == ()


def test_a_title_of_several_placeholders_marks_a_template():
    assert scan({"adr/empty.md": record("<NUMBER>. <TITLE>")}).decisions == []
