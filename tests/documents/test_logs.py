"""A file that holds many decisions gives a record for each."""

import datetime

import pytest

from kb.sources.documents import Place, excerpts
from tests.documents.scanning import record, scan

FIRST = "## ADR-001: Keep MongoDB\nStatus: superseded by ADR-002\nDecision: Orders stay.\nWhy: We know it.\n\n"
SECOND = "## ADR-002: Use PostgreSQL\nStatus: accepted\nDecision: Orders move.\nWhy: Refunds need it.\n\n"
SAMPLE = "# Decisions\n\n```\n## ADR-000: Title\nDecision: what we chose\n```\n\n"

DATED_LAYOUTS = {
    "headings": "# Log\n\n## 2024-01-05 - Keep MongoDB\n\nWe know it.\n\n## Use PostgreSQL (2024-03-21)\n\nRefunds.\n",
    "no title": "# 2024-01-05: Keep MongoDB\n\nWe know it.\n\n# 2024-03-21: Use PostgreSQL\n\nRefunds.\n",
    "days": "# Log\n\n## 2024-01-05\n\n- Keep MongoDB. We know it.\n\n"
    "## 2024-03-21\n\n### Use PostgreSQL\n\nWhy: refunds\n",
    "table": "| Date | Decision | Why |\n|-|-|-|\n"
    "| 05/01/2024 | Keep MongoDB | Known |\n| 21/03/2024 | Use PostgreSQL | Refunds |",
    "list": "# Log\n\n- 2024-01-05: Keep MongoDB. We know it.\n- **2024-03-21** — Use PostgreSQL\n  - Why: refunds\n",
}


@pytest.mark.parametrize("layout", DATED_LAYOUTS)
def test_layouts(layout):
    found = scan({"DECISIONS.md": DATED_LAYOUTS[layout]}).decisions
    assert [(each.place.anchor, each.title, each.date) for each in found] == [
        ("keep-mongodb", "Keep MongoDB", datetime.date(2024, 1, 5)),
        ("use-postgresql", "Use PostgreSQL", datetime.date(2024, 3, 21)),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Decisions\n\n## Storage\n\n### Keep MongoDB\n\n- We know it.\n\n### Use PostgreSQL\n\nRefunds need it.\n",
        "# Decisions\n\n- **Keep MongoDB.** We know it.\n- Use PostgreSQL. Refunds need it.\n",
    ],
)
def test_a_file_named_as_a_log_needs_no_numbers_or_dates(text):
    assert [each.title for each in scan({"docs/decisions.md": text}).decisions] == ["Keep MongoDB", "Use PostgreSQL"]


@pytest.mark.parametrize("path", ["docs/DECISIONS.md", "ARCHITECTURE.md", "arc42/09-architecture-decisions.md"])
def test_entries_have_their_own_fields_and_supersede_each_other(path):
    old, new = scan({path: f"# Shop\n\n{FIRST}{SECOND}"}).decisions
    assert (old.number, old.status, old.decision, old.why) == ("ADR-1", "superseded", "Orders stay.", "We know it.")
    assert new.supersedes == (Place(path, "adr-1"),)


def test_reordering_entries_changes_none_of_them():
    one, other = (scan({"DECISIONS.md": SAMPLE + text}).decisions for text in (FIRST + SECOND, SECOND + FIRST))
    assert len(one) == 2 and one == other[::-1]


@pytest.mark.parametrize(
    "text",
    [
        "| # | Decision |\n|-|-|\n| 1 | [A](adr/1-a.md) |\n| 2 | [B](adr/2-b.md) |\n",
        "# Decisions\n\n- 2024-01-05 [A](adr/1-a.md)\n- 2024-03-21 [B](adr/2-b.md)\n",
        "# Decisions\n\n## ADR-1: A\n\n[Read it](adr/1-a.md)\n\n## ADR-2: B\n\n[Read it](adr/2-b.md)\n",
        "# Decisions\n\n## What is an ADR?\n\nA short note on one choice.\n\n## Writing one\n\nCopy the last one.\n",
    ],
)
def test_an_index_or_an_explanation_is_not_a_log(text):
    assert scan({"docs/decisions.md": text}).decisions == []


def test_a_record_with_several_parts_is_not_a_log():
    assert len(scan({"docs/adr/storage.md": record(more=FIRST + SECOND)}).decisions) == 1


def test_excerpts_give_each_entry_its_text_and_line():
    text = SAMPLE + FIRST + SECOND
    found = excerpts("DECISIONS.md", text.encode("utf-16"))
    assert {anchor: (each.text, each.line) for anchor, each in found.items()} == {
        "": (text, 1),
        "adr-1": (FIRST.strip(), 8),
        "adr-2": (SECOND.strip(), 13),
    }
