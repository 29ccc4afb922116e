"""What a conversation settles is proposed in its own words. Chores, doubts and unanswered advice are not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.sources.chats.choices import choices_in
from kb.sources.chats.choices.choice import TITLE_LETTERS
from kb.sources.chats.conversation import ACTS, Option, Question, Turn
from kb.sources.chats.quotes import QUOTE_LETTERS

STORES = {"PostgreSQL (Recommended)": "Survives a restart", "Redis": "Faster, but one more server", "You decide": ""}
OFFER = """\
Where should the sessions be stored?

1. **PostgreSQL** - survives a restart
2. **Redis** - expires keys by itself
3. **Signed cookies**: no server state

Which approach do you prefer?"""
PLAN = """\
# Plan: Move sessions to PostgreSQL

## Context

A deploy signs everybody out, since sessions live in memory.

## Approach

Keep each session in a `sessions` table:

- one row for each token
- a nightly job deletes old rows

```sql
CREATE TABLE sessions (token text);
```

## Alternatives considered

- **Redis**: one more server to run

## Verification

Restart the server while signed in.
"""


def choices(*turns):
    """Each turn is a role, a text and maybe a question. What must hold of every choice is checked here."""
    made = [
        Turn(role=role, text=text, key=str(place), question=next(iter(question), None))
        for place, (role, text, *question) in enumerate(turns)
    ]
    found = list(choices_in(iter(made)))
    for choice in found:
        assert choice.turn.role in ACTS
        assert 0 < len(choice.title) <= TITLE_LETTERS
        for passage in filter(None, (choice, choice.offer)):
            assert 0 < len(passage.quote) <= QUOTE_LETTERS
            assert passage.quote in passage.turn.text
    return found


def titles(*turns):
    return [choice.title for choice in choices(*turns)]


def answer(question, options, *chosen, topic="", typed=""):
    options = options if isinstance(options, dict) else dict.fromkeys(options, "")
    asked = Question(
        text=question, topic=topic, options=tuple(Option(*pair) for pair in options.items()), chosen=chosen
    )
    return "answer", typed or ", ".join(chosen), asked


def store(chosen):
    return answer("Where should sessions be stored?", STORES, chosen, topic="Session store")


def test_an_answer_keeps_its_question_its_reason_and_what_was_turned_down():
    (choice,) = choices(store("PostgreSQL (Recommended)"))
    assert choice.title == "Session store: PostgreSQL — Survives a restart"
    assert choice.decision == "Where should sessions be stored? PostgreSQL."
    assert choice.why == "Survives a restart."
    assert choice.rejected == ("Redis: Faster, but one more server",)
    assert (choice.basis, choice.quote) == ("answer", "PostgreSQL (Recommended)")


@pytest.mark.parametrize(
    ("turn", "title"),
    [
        (answer("Question 2: Should we sign the webhooks?", ["Yes", "No"], "Yes"), "Sign the webhooks"),
        (answer("Which do we pin?", ["1.2.0", "2.0.0"], "1.2.0", topic="Parser"), "Parser: 1.2.0"),
        (answer("Should we sign the webhooks?", ["Yes", "No, not yet"], "No, not yet"), "Do not sign the webhooks"),
        (
            answer("Which one?", {"Email": "", "Both": "Send receipts by email and SMS."}, "Both", topic="Approach"),
            "Send receipts by email and SMS",
        ),
        (
            answer("Which platforms do we build for?", ["Linux", "macOS", "BSD"], "Linux", "macOS", topic="Platforms"),
            "Platforms: Linux, macOS",
        ),
        (
            answer(
                "How do we mirror PR refs?", ["B: Leave them out of mirrors", "All"], "B: Leave them out of mirrors"
            ),
            "Leave them out of mirrors",
        ),
    ],
)
def test_the_title_of_an_answer_states_the_decision(turn, title):
    assert titles(turn) == [title]


@pytest.mark.parametrize(
    "turn",
    [
        store("You decide"),
        answer("Where should sessions be stored?", STORES, typed="what would you pick?"),
        answer("Shall I proceed?", ["Yes", "No"], "Yes"),
        answer("Can I delete the old build folder?", ["Yes", "No"], "Yes"),
        answer("How do you want these saved?", ["One commit", "Amend the last"], "One commit"),
        answer("Which one do you have in mind?", ["#12", "#14"], "#12"),
        answer("Where did the timeout happen?", ["Staging", "Production"], "Staging"),
        answer("The import takes hours. What now?", ["Let it keep running", "Cap it"], "Let it keep running"),
        answer("Version for this release?", ["1.2.0", "2.0.0"], "1.2.0"),
        answer("Which shade?", ["Blue button", "Green button"], "Blue button"),
    ],
    ids=lambda turn: turn[2].text,
)
def test_an_answer_that_designs_nothing_is_no_decision(turn):
    assert titles(turn) == []


def test_a_plan_is_cut_down_to_its_approach_reason_and_alternatives():
    (choice,) = choices(("plan", PLAN))
    assert choice.title == "Move sessions to PostgreSQL"
    assert choice.decision == (
        "Keep each session in a `sessions` table: One row for each token. A nightly job deletes old rows."
    )
    assert choice.why == "A deploy signs everybody out, since sessions live in memory."
    assert choice.rejected == ("Redis: one more server to run",)
    assert choice.quote.startswith("Keep each session") and choice.quote.endswith("old rows")


def test_the_approach_may_end_the_context():
    plan = "# Limit uploads by size\n## Context\nOne upload filled the disk. This change rejects files over 1 GB.\n"
    (choice,) = choices(("plan", plan))
    assert (choice.why, choice.quote) == ("One upload filled the disk.", "This change rejects files over 1 GB.")


@pytest.mark.parametrize(
    ("plan", "title"),
    [
        ("Store sessions in Redis.\n\n1. Add the client.", "Store sessions in Redis"),
        ("# Implementation Plan\n## Goal\nSign every webhook with HMAC.", "Sign every webhook with HMAC"),
        ("# Rate limits\n## Summary\nUse a token bucket for each key.", "Rate limits: Use a token bucket for each key"),
        ("# Fix: Store prices as whole cents\n## Steps\n1. Add the new column", "Store prices as whole cents"),
        ("# Fix the slow search on names\n## Decisions\n- Use trigrams", "Fix the slow search on names"),
        (PLAN.replace("\n", "\r\n"), "Move sessions to PostgreSQL"),
    ],
)
def test_plans_come_in_many_shapes(plan, title):
    assert titles(("plan", plan)) == [title]


@pytest.mark.parametrize(
    "plan",
    [
        "# Fix the crash on an empty cart\n## Fix\nCheck the length first.",
        "# Plan: Add unit tests for the cart",
        "# Review: the release workflow",
        "# Should billing move to its own service?",
        "# Update the README",
        "# Group orders by day\n## Changes\nEdit `Orders.tsx` and `orders.css`.",
        "# Plan",
        "",
    ],
)
def test_a_routine_plan_is_no_decision(plan):
    assert titles(("plan", plan)) == []


@pytest.mark.parametrize("reply", ["2", "ok, option 2", "Let's go with (2).", "I think 2 is the best", "yes, Redis"])
def test_a_reply_picks_from_a_list_in_prose(reply):
    (choice,) = choices(("assistant", OFFER), ("injected", "A reminder."), ("human", reply))
    assert choice.decision == "Where should the sessions be stored? Redis."
    assert choice.why == "Expires keys by itself."
    assert choice.rejected == ("PostgreSQL: survives a restart", "Signed cookies: no server state")
    assert (choice.quote, choice.offer.quote) == (reply, "2. **Redis** - expires keys by itself")


def test_a_pick_keeps_its_condition():
    offer = "### Option A: Retry failed payments each hour\nSimple.\n\n### Option B: Ask the buyer again\nSafe."
    (choice,) = choices(("assistant", offer), ("human", "A, but only three times"))
    assert choice.decision == "Retry failed payments each hour. But only three times."


def test_a_statement_takes_the_rejected_options_from_the_list_that_it_answers():
    (choice,) = choices(("assistant", OFFER), ("human", "Let's use Redis because we run it already."))
    assert choice.why == "We run it already. Expires keys by itself."
    assert len(choice.rejected) == 2


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        (OFFER, "1 and 2"),
        (OFFER, "2?"),
        (OFFER, "5"),
        (OFFER, "no, Redis"),
        (OFFER, "2 tests still fail"),
        (OFFER + "\n\n" + OFFER, "2"),
        ("I found these:\n1. The cart total ignores discount codes\n2. Refund mails are sent twice daily", "2"),
        ("Options:\n1. Rebase the work onto the release\n2. Open a separate PR for the cache", "2"),
        ("Options:\n1. Use a wrapper\n2. Use a flag", "1"),
    ],
)
def test_a_doubtful_pick_is_no_decision(said, reply):
    assert titles(("assistant", said), ("human", reply)) == []


ADVICE = "I recommend storing prices as whole cents, because floats drift. Want me to implement that?"


def test_advice_that_is_accepted_is_quoted_beside_the_acceptance():
    (choice,) = choices(("assistant", ADVICE), ("human", "yes, do it"))
    assert (choice.title, choice.why, choice.quote) == ("Store prices as whole cents", "Floats drift.", "yes, do it")
    assert choice.offer.quote == "I recommend storing prices as whole cents, because floats drift."


def test_a_proposal_may_be_the_closing_question():
    (choice,) = choices(("assistant", "Should we use RabbitMQ instead of cron for mail?"), ("human", "Yes."))
    assert (choice.title, choice.rejected) == ("Use RabbitMQ instead of cron for mail", ("cron",))


@pytest.mark.parametrize(
    "turns",
    [
        [("assistant", ADVICE)],
        [("assistant", ADVICE), ("human", "no")],
        [("assistant", ADVICE), ("human", "yes, but not now")],
        [("assistant", ADVICE), ("human", "ok")],
        [("assistant", ADVICE), ("tool", "done"), ("human", "yes")],
        [("assistant", "I recommend storing prices as cents. Shall I commit this?"), ("human", "yes")],
        [("assistant", "I recommend storing prices as cents. Want me to restart the server?"), ("human", "yes")],
    ],
)
def test_advice_that_nobody_accepted_is_no_decision(turns):
    assert titles(*turns) == []


@pytest.mark.parametrize(
    ("text", "title", "why", "rejected"),
    [
        (
            "Hi. Let's use SQLite instead of MySQL because it needs no server. Then run the tests.",
            "Use SQLite instead of MySQL",
            "It needs no server.",
            ("MySQL",),
        ),
        ("We will never log card numbers.", "Never log card numbers", "", ()),
        ("ok, YAML is too loose, so let’s stick with TOML", "Stick with TOML", "YAML is too loose.", ()),
        ("We're switching from npm to pnpm", "Switch from npm to pnpm", "", ("npm",)),
        ("We decided to bill by the seat, can you add that?", "Bill by the seat", "", ()),
        ("Use Postgres for the orders.", "Use Postgres for the orders", "", ()),
        ("A released migration must never be edited", "A released migration must never be edited", "", ()),
    ],
)
def test_a_plain_statement_is_a_decision(text, title, why, rejected):
    (choice,) = choices(("human", text))
    assert (choice.title, choice.why, choice.rejected) == (title, why, rejected)


def test_a_terse_statement_gets_the_words_that_it_answers():
    said = "The parser library has a v6 that reads streams. It is still young."
    (choice,) = choices(("assistant", said), ("human", "let's switch to v6"))
    assert choice.decision == "Switch to v6. In reply to: “The parser library has a v6 that reads streams.”"


@pytest.mark.parametrize(
    "text",
    [
        "commit this",
        "Should we use Redis?",
        "We should use Redis, right?",
        "If it is slow, we'll use Redis.",
        "Maybe we should use Redis.",
        "I don't think we should use Redis.",
        "Let's use Redis or Memcached.",
        "let's go with that",
        "let's switch to a new branch",
        "Use Playwright to check the page.",
        "use a shorter name here",
        "Let's use a green button.",
        "A reviewer wrote:\n> We should use Redis.",
        "```\n// we should use Redis\n```",
        "Look at this review:\n" + "A long remark. " * 100 + "\nWe should use Redis.",
    ],
    ids=lambda text: text[:40],
)
def test_what_is_not_plainly_decided_is_left_out(text):
    assert titles(("human", text)) == []


@pytest.mark.parametrize("role", ["assistant", "tool", "injected", "agent"])
def test_only_a_person_decides(role):
    assert titles((role, "Let's use SQLite because it needs no server."), (role, PLAN)) == []


@pytest.mark.parametrize(
    ("turns", "left"),
    [
        ([store("Redis"), store("PostgreSQL (Recommended)")], "PostgreSQL"),
        ([store("PostgreSQL (Recommended)"), ("human", "Actually, let's use Redis.")], "Redis"),
        ([("human", "Let's use Redis."), ("human", "Let's use Valkey instead of Redis.")], "Valkey"),
        ([("human", "Let's use Redis for sessions."), ("human", "Actually, let's use Valkey instead.")], "Valkey"),
        ([("human", "Let's use Redis for sessions."), ("human", "Let's use Valkey for sessions.")], "Valkey"),
        ([("human", "Let's use Redis."), ("human", "Let's use Redis.")], "Redis"),
        ([("plan", PLAN), ("plan", PLAN.replace("nightly", "weekly"))], "weekly"),
    ],
)
def test_only_the_last_word_on_a_matter_counts(turns, left):
    (choice,) = choices(*turns)
    assert left in choice.decision and choice.turn.key == "1"


@pytest.mark.parametrize(
    "turns",
    [
        [
            answer("Should we sign the webhooks?", ["Yes", "No"], "Yes"),
            answer("Should we cache prices?", ["Yes", "No"], "No"),
        ],
        [("human", "Let's use Redis for sessions."), ("human", "Let's use Kafka for events.")],
        [("human", "Let's use Redis for sessions."), ("human", "Let's use Kafka instead of Redis for events.")],
    ],
)
def test_choices_on_different_matters_all_stand(turns):
    assert len(choices(*turns)) == 2


PIECES = ["let's use ", "Redis", " because ", " instead of ", "# ", "## Approach", "\n", "1. ", "2. ", "Options:", "**"]
PIECES += ["```", "`", "- ", "yes", "?", ". ", "I recommend ", "two big queues ", "x" * 310, "\r", "✅", "[", "2", " "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=15).map("".join)


@given(st.lists(st.tuples(st.sampled_from(["human", "assistant", "plan"]), TEXTS), max_size=4), TEXTS, TEXTS)
def test_any_text_gives_choices_in_the_order_of_their_turns(turns, question, label):
    found = choices(*turns, answer(question, {label: question, "Other way": ""}, label))
    keys = [choice.turn.key for choice in found]
    assert keys == sorted(keys)
