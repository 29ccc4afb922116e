"""Waivers, and changes that do away with the rule that they break."""

import pytest

from tests.support.ruled import DB
from tests.support.samples import POSTGRES, SAMPLES, adr

BAD = "import pymongo\n"
HEADER = "---\ndeciders: @shop\nrules:\n  - forbid_import: [pymongo, motor]\n    hint: Use orders.db.\n---\n"
RULED = HEADER + SAMPLES[POSTGRES]
SUCCESSOR = "docs/adr/0004-go-back-to-mongodb.md"


def successor(status):
    return adr("4. Go back to MongoDB", "We will use MongoDB.", status=f"{status}\n\nSupersedes ADR-2")


@pytest.fixture(autouse=True)
def stated(ruled, steps):
    steps.take(ruled, state_the_rule)


def state_the_rule(ruled):
    ruled.commit({POSTGRES: RULED})
    ruled.settle()


def test_a_rule_in_a_source_counts_once_it_is_reviewed_and_holds_everywhere(ruled):
    ruled.commit({POSTGRES: RULED.replace("motor", "motor, beanie")})
    ruled.kb("scan")
    ruled.stage({"anywhere.py": "import motor\nimport beanie\n"})
    ruled.check(violations=["anywhere.py:1"])
    ruled.kb("approve", "--all")
    assert ruled.check(violations=["anywhere.py:1", "anywhere.py:2"])["violations"][1]["hint"] == "Use orders.db."
    assert ruled.rescan() == {}


def test_a_source_whose_rules_cannot_be_read_keeps_the_reviewed_ones(ruled):
    ruled.commit({POSTGRES: RULED.replace("motor]", "motor")})
    assert f"{POSTGRES}:4" in ruled.kb("scan").err
    assert ruled.pending() == {}


def test_another_tool_s_rules_are_not_kb_s(ruled):
    ruled.commit({POSTGRES: "---\nrules: true\napplies_to: {stack: ga}\n---\n" + SAMPLES[POSTGRES]})
    ruled.settle()
    assert (ruled.record(POSTGRES)["rules"], ruled.record(POSTGRES)["applies_to"]) == ([], [DB])


@pytest.mark.parametrize(
    ("files", "how"),
    [
        ({SUCCESSOR: successor("Accepted")}, "supersedes the decision by “Go back to MongoDB”"),
        ({POSTGRES: RULED.replace("Accepted", "Deprecated")}, "marks the decision as deprecated"),
        ({POSTGRES: RULED.replace("    hint", "    except: db.py\n    hint")}, "edits the rule"),
        ({POSTGRES: RULED.replace("pymongo, ", "")}, "removes the rule"),
        ({POSTGRES: None}, "deletes the decision"),
    ],
)
def test_a_change_that_does_away_with_a_rule_warns_and_passes(ruled, files, how):
    ruled.git("switch", "--quiet", "--create", "feature")
    ruled.stage({**files, DB: BAD})
    assert f"{DB}:1, but this change {how}" in ruled.kb("check", "--strict").err
    ruled.commit({})
    ruled.stage({"later.py": BAD})
    ruled.check(violations=[])
    assert how in ruled.kb("check", "--diff", "main", "--format", "markdown").out


@pytest.mark.parametrize(
    "files",
    [
        {SUCCESSOR: successor("Proposed")},
        {POSTGRES: RULED.replace("Use orders.db.", "Ask first.")},
        {POSTGRES: RULED.replace(", motor", "")},
        {POSTGRES: None, "docs/adr/0002-postgres.md": RULED.replace("Use PostgreSQL", "Use Postgres")},
        {POSTGRES: RULED.replace("motor]", "motor")},
    ],
    ids=["proposal", "hint", "other rule", "moved", "broken"],
)
def test_other_changes_to_the_decision_lift_nothing(ruled, files):
    ruled.stage({**files, DB: BAD})
    ruled.check(violations=[f"{DB}:1"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (DB, "import pymongo  # noqa # kb-allow ADR-0002: the export reads old orders\n"),
        (DB, "# kb-allow use-postgresql -- the export reads old orders\nimport pymongo\n"),
        ("a.js", "import 'pymongo' /* kb-allow: adr-2 the export reads old orders */\n"),
    ],
)
def test_a_waiver_with_a_reason(ruled, path, text):
    ruled.stage({path: text})
    assert [one["waiver"] for one in ruled.check(violations=[])["waived"]] == ["the export reads old orders"]


@pytest.mark.parametrize(
    "text",
    [
        "\nimport pymongo  # kb-allow ADR-2:\n",
        "\nimport pymongo  # kb-allow ADR-3: another decision\n",
        "import os  # kb-allow ADR-2: another line\nimport pymongo\n",
        "\nimport pymongo; x = 'kb-allow ADR-2: no comment'\n",
        "\nimport pymongo; x = '# kb-allow ADR-2: in a text'\n",
        "\nimport pymongo  # kb-allow ADR-2  # noqa: F401\n",
    ],
)
def test_what_is_no_waiver(ruled, text):
    ruled.stage({DB: text})
    ruled.check(violations=[f"{DB}:2"])


def test_taking_a_waiver_away_makes_the_violation_new(ruled):
    ruled.commit({DB: "# kb-allow ADR-2: for the export\n" + BAD})
    ruled.stage({DB: BAD})
    ruled.check(violations=[f"{DB}:1"])


def test_waivers_are_listed_with_their_state(ruled):
    lines = [
        "import pymongo # kb-allow ADR-2: a",
        "import motor # kb-allow ADR-2",
        "os # kb-allow ADR-2: b",
        "# kb-allow X-9: c",
    ]
    ruled.write({DB: "\n".join(lines)})
    assert [one["state"] for one in ruled.rules("waivers")["results"]] == [
        "in use",
        "no reason",
        "unused",
        "no such rule",
    ]
    assert f"{DB}:1  ADR-2  a" in ruled.kb("rule", "waivers").out


def test_a_decision_s_document_may_move_although_it_spells_what_it_forbids(ruled):
    ruled.forbid("pattern", "forbid_import")
    ruled.git("mv", "docs/adr", "docs/decisions")
    ruled.check(violations=[])


def test_deleting_a_document_lifts_no_rule_that_a_person_attached(ruled):
    ruled.forbid("import", "beanie")
    ruled.stage({POSTGRES: None, DB: "import beanie\n"})
    ruled.check(violations=[f"{DB}:1"])
