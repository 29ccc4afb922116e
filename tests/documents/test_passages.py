"""The decision and its reason, in the source's own words."""

import pytest

from tests.documents.scanning import only, record, scan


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
        ("We will add the following two calls:\n\n```\nf()\n```", "We will add the following two calls."),
        ("Note that an order is a paid cart.\n\nOrders move.", "Orders move."),
        ("Orders move.\n\n```\nmove()\n```\n\nand so on for the rest.", "Orders move."),
        ("Orders move. For every release of the shop we raise the:", "Orders move."),
        ("Call __init__ and `__del__` on A.b first.", "Call `__init__` and `__del__` on A.b first."),
        (f"### {'Long ' * 20}\n\nWe move{' on' * 140}.", f"We move{' on' * 140}."),
    ],
)
def test_the_decision_is_short_plain_markdown(written, quoted):
    assert decision_of(written) == quoted


def test_a_long_passage_is_cut_at_the_end_of_a_sentence():
    quoted = decision_of("We keep orders, e.g. refunds, in `a. b` for now. " * 40)
    assert 400 < len(quoted) <= 480 and quoted.endswith("for now.")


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


BACKGROUND = "The shop has kept its orders in one place for years. " * 6


def test_the_header_is_never_the_decision():
    text = """
        = Storage
        Ada Example <ada@example.org>

        * Status: accepted
        * Deciders:
        ** Ada Example of the shop team

        Technical Story: https://example.org/issues/12

        NOTE: Parts of this page may be out of date.

        == Context

        Refunds need a transaction.
    """
    assert only(text, "adr/1-storage.adoc").decision == "Refunds need a transaction."


def test_a_passage_keeps_the_sentence_that_its_opening_leans_on():
    context = f"{BACKGROUND}Each service has its own copy.\n\nThis is a problem on every release."
    found = only(f"# Storage\n\n## Context\n\n{context}\n\n## Decision\n\nOrders move.")
    assert found.why == "Each service has its own copy.\n\nThis is a problem on every release."


def test_a_labelled_decision_starts_on_its_own_line():
    found = only(f"# Storage\n\nStatus: accepted\n\nDecision: one table. {BACKGROUND}\n\nRows are selected by day.")
    assert found.decision.startswith("one table.")


def test_headings_that_lost_their_markup_still_divide_the_record():
    found = only("# Storage\n\nContext\nRefunds need a transaction.\n\nDecision\n\nOrders move.")
    assert (found.decision, found.why) == ("Orders move.", "Refunds need a transaction.")


@pytest.mark.parametrize("rest", ["", "Today each tool invents its own list."])
def test_a_specification_is_no_reason(rest):
    abstract = f"This proposal defines a list of sources. {BACKGROUND}\n\n{rest}"
    text = f"# Sources\n\nStatus: final\n\n## Abstract\n\n{abstract}\n\n## Entries\n\nEach entry must be a name."
    assert only(text, "rfcs/0003-sources.md").why == rest


@pytest.mark.parametrize(
    ("notice", "history"),
    [
        (".. withdrawn:: This proposal was withdrawn as nobody could run it.", ""),
        ("", "History\n-------\n\n- In May the plan was withdrawn as nobody could run it."),
    ],
)
def test_a_banner_or_the_history_may_give_the_reason_for_a_withdrawal(notice, history):
    text = f"Move\n====\n\n:Status: Withdrawn\n\n{notice}\n\nSummary\n-------\n\nOrders move.\n\n{history}\n"
    assert only(text, "rfcs/0003-move.rst").why.endswith("withdrawn as nobody could run it.")


def test_the_notes_beside_a_terse_row_say_what_was_decided():
    table = "| Decision | Notes |\n|-|-|\n| Pin versions | Only patches install themselves. A minor one broke us. |"
    (found,) = scan({"DECISIONS.md": table}).decisions
    assert (found.title, found.why) == ("Pin versions", "A minor one broke us.")
    assert found.decision == "Pin versions. Only patches install themselves."


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        (
            "adr/1-a.md",
            "# A\n\n## Decision\n\nOwner: Ada\nGrant: one call,\ns3:GetObject.",
            "call, s3:GetObject",
        ),
        ("adr/1-a.adoc", "= A\n\n== Decision\n\nThe shop moves to\n.NET this year.", "to .NET this"),
    ],
)
def test_a_name_at_the_start_of_a_line_is_not_markup(path, text, name):
    assert name in only(text, path).decision
