import pytest

from tests.concepts.team import ROTATION, SESSIONS, concepts, decide, proposed
from tests.support.pages import page

PROPOSAL = "knowledge-proposal/concepts"


def test_near_records_become_a_concept_and_a_lone_one_waits(team):
    decide(team, page("guess", "Sessions are often encrypted", grounding="model"))
    result = team.json("concepts")

    found = {concept["title"]: concept for concept in result["concepts"]}
    assert {title: set(one["members"]) for title, one in found.items()} == {
        "Sessions": SESSIONS,
        "Invoice number": {"numbers", "twice"},
    }
    assert result["loose"] == ["fonts"] and found["Sessions"]["tags"] == ["sessions"]
    assert found["Sessions"]["summary"] == (
        "About sessions. 1 business rule, 2 decisions, from 2022 to 2024.\n\n"
        "## What holds now\n\n- Keep sessions in Redis (`redis`, 2024-02-01)\n\n"
        "## Replaced or rejected\n\n- Keep sessions in signed cookies (`cookies`, 2022-01-10, replaced by `redis`)\n\n"
        "## Rules\n\n- Sessions expire after an idle hour (`expiry`)"
    )
    assert "## Open problems\n\n- An invoice number was issued twice (`twice`)" in found["Invoice number"]["summary"]
    assert concepts(team, "--list") == {}


def test_a_second_run_proposes_nothing_and_another_clone_writes_the_same_bytes(team):
    other, before = team.clone("other"), team.refs()
    assert len(proposed(team, "--dry-run")) == 2 and team.refs() == before
    team.kb("concepts")
    before = team.refs()
    team.kb("concepts")
    other.kb("concepts")

    assert team.refs() == before
    assert other.git("rev-parse", f"{PROPOSAL}^{{tree}}") == team.git("rev-parse", f"{PROPOSAL}^{{tree}}")
    team.kb("approve", "--all")
    assert proposed(team) == proposed(team, "--rebuild") == set()
    team.kb("validate")


def test_one_new_fact_touches_one_concept(gathered):
    decide(gathered, ROTATION)
    sessions = concepts(gathered)["Sessions"]

    assert sessions["members"][-1] == "rotation"
    assert gathered.git("diff", "--name-only", "knowledge", PROPOSAL).split() == [
        sessions["file"],
        f"ledger/{sessions['id']}.yaml",
    ]
    decide(gathered, page("subsets", "Subset the fonts that we serve"))
    assert ("new", "Fonts") in proposed(gathered)


def test_a_record_that_bridges_two_concepts_merges_them(gathered):
    decide(gathered, page("both", "Number invoices by session", supersedes=["numbers", "twice", "expiry", "redis"]))

    assert proposed(gathered) == proposed(gathered) == {("changed", "Sessions"), ("removed", "Invoice number")}
    assert len(concepts(gathered)["Sessions"]["members"]) == 6


@pytest.mark.parametrize("options", [(), ("--rebuild",)])
def test_peoples_names_members_and_notes_stay(gathered, options):
    file = concepts(gathered, "--list")["Sessions"]["file"]
    text = gathered.knowledge.read(file).replace("title: Sessions", "title: Signing in").replace("- expiry", "- fonts")
    gathered.knowledge.commit({file: f"{text}\n## Owner\n\nThe platform team.\n"})
    decide(gathered, ROTATION)
    gathered.kb("concepts", *options)
    gathered.kb("approve", "--all")

    concept = concepts(gathered, "--list")["Signing in"]
    assert set(concept["members"]) == {"cookies", "redis", "fonts", "rotation"}
    assert "The platform team." in concept["summary"] and "(`fonts`)" in concept["summary"]
    assert "expiry" not in concept["summary"]
    assert proposed(gathered, *options) == proposed(gathered) == set()


def test_an_edit_of_the_members_merges_with_a_waiting_proposal(gathered):
    decide(gathered, ROTATION)
    gathered.knowledge.replace(concepts(gathered)["Sessions"]["file"], "  - expiry\n", "")
    assert set(concepts(gathered)["Sessions"]["members"]) == {"cookies", "redis", "rotation"}


def test_a_dismissed_concept_does_not_come_back_with_new_records(team):
    team.kb("dismiss", concepts(team)["Sessions"]["id"], "--reason", "Too obvious")
    decide(team, ROTATION, page("devices", "List sessions by device"))
    assert set(concepts(team)) == set(concepts(team, "--rebuild")) == {"Invoice number"}


def test_a_dismissed_update_is_not_proposed_again(gathered):
    decide(gathered, ROTATION)
    gathered.kb("dismiss", concepts(gathered)["Sessions"]["id"], "--reason", "That is about security")
    assert set(concepts(gathered)["Sessions"]["members"]) == SESSIONS
    assert gathered.git("diff", "--name-only", "knowledge", PROPOSAL, "--", "concepts") == ""

    decide(gathered, page("devices", "List sessions by device"))
    summary = concepts(gathered)["Sessions"]["summary"]
    assert "(`devices`)" in summary and "rotation" not in summary


def test_a_concept_goes_with_its_members_but_not_with_a_broken_file(gathered):
    gathered.knowledge.replace("facts/problem/twice.md", "kind: problem", "kind: [")
    result = gathered.kb("concepts")
    assert "facts/problem/twice.md" in result.err and "Nothing to propose." in result.out

    gathered.knowledge.commit({"facts/problem/twice.md": None})
    assert proposed(gathered) == {("removed", "Invoice number")}


def test_a_concept_that_a_person_wrote_is_left_alone(team):
    decide(team, page("billing", "Billing", kind="concept", members=["numbers", "twice"]))
    assert proposed(team) == proposed(team, "--rebuild") == {("new", "Sessions")}


def test_one_is_shown_by_its_name_and_a_wrong_name_is_an_error(gathered):
    assert "## Open problems" in gathered.kb("concepts", "invoice").out
    assert "No concept is called" in gathered.kb("concepts", "weather", status=2).err
    assert "--rebuild" in gathered.kb("concepts", "sessions", "--rebuild", status=2).err


def test_a_concept_has_no_place_in_lists_of_changes(team):
    assert "2 concepts, and 1 record near no other." in team.kb("concepts").out
    concept = concepts(team)["Sessions"]["id"]
    assert concept in map(str.strip, team.kb("review", "--list").out.splitlines())
    description = team.kb("propose", "--dry-run").out
    assert "worked out by kb" in description and ".#" not in description
