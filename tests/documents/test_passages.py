"""The decision, its reason and the rejected options, in the source's own words."""

import pytest

from tests.documents.scanning import only, record


def decision_of(text):
    return only(f"# Storage\n\nStatus: accepted\n\n## Decision\n\n{text}\n").decision


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("We use:\n\n1. PostgreSQL\n2. Redis", "We use:\n\n- PostgreSQL\n- Redis"),
        ("Orders move. It looks like this:\n\n```sql\nselect 1\n```\n\nCarts stay.", "Orders move.\n\nCarts stay."),
        ("Orders move. Call it like this:\n\n**Python:**\n\n```\nmove()\n```", "Orders move."),
        ("We keep:\n\n| What | Where |\n|-|-|\n| Orders | SQL |", "We keep:\n\n- Orders — SQL"),
        ("Follow [the plan](../plan.md) <img src=x>![](a.png) <b>now</b>.", "Follow the plan now."),
        ("> Say what was decided.\n\nOrders move.", "Orders move."),
        ("### Orders\n\nThey move.\n\n### Consequences\n\nMore servers.", "**Orders.** They move."),
        (f"{'There is some history here. ' * 30}\n\nWe decided to move.", "We decided to move."),
    ],
)
def test_the_decision_is_short_plain_markdown(written, quoted):
    assert decision_of(written) == quoted


def test_a_long_passage_is_cut_at_the_end_of_a_sentence():
    quoted = decision_of("We keep orders, e.g. refunds, in `a. b` for now. " * 40)
    assert 400 < len(quoted) <= 600 and quoted.endswith("for now.")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "adr/1-a.rst",
            "A\n=\n\nDecision\n--------\n\nUse ``psql``, **not** `it <https://example.org>`_ or :doc:`b <x>`.",
        ),
        ("adr/1-a.adoc", "= A\n\n== Decision\n\nUse `psql`, *not* https://example.org[it] or xref:x.adoc[b]."),
    ],
)
def test_other_markups_become_markdown(path, text):
    assert only(text, path).decision == "Use `psql`, **not** [it](https://example.org) or b."


def test_a_rejected_record_says_why_it_was_rejected():
    found = only(record(status="Rejected", more="## Reason for rejection\n\nNobody could run it."))
    assert found.why == "Nobody could run it.\n\nRefunds need a transaction across two tables."


def test_text_outside_the_passages_changes_nothing():
    assert only(record(more="## Consequences\n\nA tpyo.")) == only(
        record(more="## Consequences\n\nA typo.\n\nAnd more.")
    )


def weighed(outcome, options="* PostgreSQL\n* PostgreSQL with Citus\n* MongoDB", more=""):
    return only(f"# Storage\n\n## Considered Options\n\n{options}\n\n## Decision Outcome\n\n{outcome}\n\n{more}")


def test_the_chosen_option_is_not_among_the_rejected():
    comparison = (
        "## Pros and Cons of the Options\n\n### MongoDB\n\n* Good, because we know it\n* Bad, because it has no joins"
    )
    found = weighed('Chosen option: "PostgreSQL with Citus", because MongoDB fails.', more=comparison)
    assert found.rejected == ("PostgreSQL", "MongoDB: it has no joins")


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
