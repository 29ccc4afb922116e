from tests.support.ruled import DB
from tests.support.samples import POSTGRES, SAMPLES


def test_adding_a_rule_shows_what_it_matches_today(ruled):
    ruled.commit({DB: "import pymongo\n"})
    before = ruled.refs()
    assert f"{DB}:1" in ruled.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo", "--dry-run").out
    assert ruled.refs() == before
    assert f"pymongo in {DB}" in ruled.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo").out
    assert "rules:\n  - forbid_import: pymongo\n" in ruled.record_text(POSTGRES)
    assert "import pymongo" in ruled.kb("show", "ADR-2").out


def test_a_rule_survives_a_change_to_the_source(ruled):
    ruled.forbid("import", "pymongo")
    ruled.commit({POSTGRES: SAMPLES[POSTGRES].replace("reports need", "audits need")})
    ruled.settle()
    assert [rule["target"] for rule in ruled.rules("list")["results"]] == ["pymongo"]


def test_adding_the_same_rule_again_updates_it(ruled):
    ruled.forbid("import", "pymongo")
    ruled.forbid("import", "pymongo", "--hint", "No.")
    assert [rule["hint"] for rule in ruled.rules("list")["results"]] == ["No."]


def test_removing_takes_off_one_target_and_at_last_the_key(ruled):
    original = ruled.record_text(POSTGRES)
    ruled.forbid("import", "pymongo", "--forbid-import", "motor")
    assert "It forbids: pymongo, motor" in ruled.kb("rule", "remove", "ADR-2", "mongo", status=2).err
    ruled.kb("rule", "remove", "ADR-2", "pymongo")
    assert [rule["target"] for rule in ruled.rules("list")["results"]] == ["motor"]
    ruled.kb("rule", "remove", "ADR-2", "motor")
    assert ruled.record_text(POSTGRES) == original


def test_a_rule_that_cannot_work_is_not_stored(ruled):
    before = ruled.refs()
    assert "missing )" in ruled.kb("rule", "add", "ADR-2", "--forbid-pattern", "print(", status=2).err
    assert ruled.refs() == before


def test_in_pull_request_mode_a_rule_waits_for_review(ruled, remote):
    ruled.kb("config", "review", "pull-request")
    ruled.git("push", "--quiet", "origin", "knowledge")
    assert "waits for review" in ruled.forbid("import", "pymongo").out
    ruled.stage({DB: "import pymongo\n"})
    ruled.check(violations=[])
    assert [rule["reason"] for rule in ruled.rules("list", "--pending")["results"]] == ["it is not reviewed"]


def test_a_rule_that_its_decision_s_paths_do_not_suit_can_be_given_others(ruled):
    assert "--applies-to" in ruled.kb("rule", "add", "ADR-2", "--forbid-dependency", "pymongo").out
    ruled.forbid("dependency", "pymongo", within="services")
    assert [rule["applies_to"] for rule in ruled.rules("list")["results"]] == [["services"]]


def test_a_decision_without_rules_is_not_taken_for_them_all(ruled):
    ruled.forbid("import", "pymongo")
    assert ruled.kb("rule", "list", "ADR-1").out.startswith("ADR-1 has no rules.")
