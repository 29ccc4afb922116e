"""Only what was really weighed and turned down is called rejected."""

import pytest

from tests.documents.scanning import only, record


def weighed(outcome, options="* PostgreSQL\n* PostgreSQL with Citus\n* MongoDB", more=""):
    return only(f"# Storage\n\n## Considered Options\n\n{options}\n\n## Decision Outcome\n\n{outcome}\n\n{more}")


def test_the_chosen_option_is_not_among_the_rejected():
    comparison = (
        "## Pros and Cons of the Options\n\n### MongoDB\n\n* Good, because we know it\n* Bad, because it has no joins"
    )
    found = weighed('Chosen option: "PostgreSQL with Citus", because MongoDB fails.', more=comparison)
    assert found.rejected == ("PostgreSQL", "MongoDB: it has no joins")


@pytest.mark.parametrize("opening", ["Bad, because", "Bad,", "Bad:"])
def test_an_objection_loses_its_mark(opening):
    found = weighed("We chose SQL.", f"* SQL\n* Files\n  * {opening} they have no locks")
    assert found.rejected == ("Files: they have no locks",)


def test_an_option_chosen_by_number_is_named():
    found = weighed(
        "We chose option 2.", "### Option 1: Keep MongoDB\n\nIt works.\n\n### Option 2: Use SQL\n\nIt joins."
    )
    assert found.decision == "Option 2: Use SQL\n\nWe chose option 2."
    assert found.rejected == ("Option 1: Keep MongoDB",)


def test_options_listed_in_one_sentence():
    found = weighed("(b), as it joins.", "(a) keep MongoDB, (b) use SQL, or (c) use files.")
    assert found.rejected == ("(a) keep MongoDB", "(c) use files")


def test_no_option_is_called_rejected_when_the_chosen_one_cannot_be_told():
    assert weighed("We go with the boring one.").rejected == ()


def test_marks_on_the_options_tell_the_decision():
    options = (
        "1. (rejected) Keep MongoDB\n2. (accepted) Use SQL\n\n### (accepted) Use SQL\n\nAll orders go in one table."
    )
    found = only(f"# Storage\n\n## Considered Options\n\n{options}")
    assert (found.decision, found.rejected) == ("Use SQL\n\nAll orders go in one table.", ("Keep MongoDB",))


def test_an_option_marked_rejected_is_named_though_the_chosen_one_cannot_be_told():
    assert weighed("We go with the boring one.", "* Files (rejected)\n* SQL\n* MongoDB").rejected == ("Files",)


def test_an_option_that_builds_on_another_keeps_its_own_number():
    found = weighed("We chose option 3.", "1. Files\n2. SQL\n3. Option 2 plus a cache")
    assert found.rejected == ("Files", "SQL")


def test_numbered_options_win_over_the_captions_around_them():
    options = "### Today\n\nIt works.\n\n### Ways on\n\n#### Option 1: Files\n\n#### Option 2: SQL"
    assert weighed("We chose option 2, SQL.", options).rejected == ("Option 1: Files",)


@pytest.mark.parametrize(
    "more",
    [
        "## Alternatives\n\nThe new store is better in the following ways:\n\n* Fast refunds\n* Fewer servers",
        "## Alternatives\n\nFiles have these limitations:\n\n### No locks\n\nNone.\n\n### No joins\n\nNone.",
        "## Alternatives\n\n### Performance\n\nIt is fine.",
        "## Alternatives\n\n### Telling the carts\n\nWe saw two approaches.\n\n1. A queue\n2. A call",
        "## Alternatives\n\n* But this rule forbids more\n* We will not scan old orders",
        "## Alternatives\n\n* N/A - to follow if there are any",
        "## Rationale and alternatives\n\n* Joins make refunds simple",
        "## Rollout\n\n### File modes\n\n#### Alternatives\n\n* Make the files public",
    ],
)
def test_criteria_captions_and_remarks_are_not_rejected_options(more):
    assert only(record(more=more)).rejected == ()


def test_a_list_announced_as_options_is_taken():
    more = "## Alternatives\n\nThe team looked at two other approaches, and each has its drawbacks:\n\n* Files\n* Redis"
    assert only(record(more=more)).rejected == ("Files", "Redis")


def test_a_rejected_record_does_not_rule_out_its_alternatives():
    assert only(record(status="Rejected", more="## Alternatives\n\n* Stay on MongoDB")).rejected == ()


def test_objections_give_way_so_that_the_record_stays_short():
    prose = "Orders need a safer home than they have. " * 30
    options = "".join(
        f"### {name}\n\nHowever, it is{' very' * 30} slow.\n\n"
        for name in ("Files", "Redis", "Kafka", "Mail", "Tape", "Paper")
    )
    found = only(f"# Storage\n\n## Context\n\nNow. {prose}\n\n## Decision\n\n{prose}\n\n## Alternatives\n\n{options}")
    assert len(found.decision + found.why + "".join(found.rejected)) <= 1300
    assert found.rejected[0].startswith("Files: it is very") and found.rejected[5] == "Paper"
