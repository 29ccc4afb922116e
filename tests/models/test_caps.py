"""Estimates, the caps, and the warning before the daily one."""

import json
import threading

import pytest
from click.testing import CliRunner

from kb.agents.audit import open_audit
from kb.agents.endpoint import chosen_endpoint
from kb.agents.history import recent_runs
from kb.agents.models import Model
from kb.base.errors import KbError
from kb.base.user_settings import UserSettings, audit_path
from tests.models import child
from tests.models.finder import NOTHING, kinds, last_run, run, run_all, runtime
from tests.support.model_server import Reply, in_turn, slow
from tests.support.samples import POSTGRES

TEXTS = list("abcdefgh")
# 50 tokens, which at the tests' price is half a dollar.
HALF_A_DOLLAR = '{"items": []}'.ljust(200)


@pytest.fixture(autouse=True)
def at_half_a_dollar(priced):
    priced.answer = in_turn(HALF_A_DOLLAR)


def find(*arguments):
    result = CliRunner().invoke(child.find, arguments, catch_exceptions=False)
    return json.loads(result.stdout)["usage"], result.stderr


def test_a_dry_run_estimates_what_is_not_cached_and_sends_and_writes_nothing(priced, home):
    run("a")
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    usage, said = find("--dry-run", "a", "b", "c", "d")
    assert usage.items() >= {"estimated": True, "calls": 3, "cached": 1, "failed": 0, "cost": 3.0}.items()
    assert said.startswith("Estimate: 3 model calls, up to about ") and "$3.00" in said
    assert "warning: The run's cap of $2.00 may stop the real run early." in said
    assert priced.texts() == ["a"]
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


def test_a_first_dry_run_leaves_no_audit(priced):
    assert kinds(run_all(runtime(dry_run=True), ["a"])) == ["not-run"]
    assert not audit_path().exists()


@pytest.mark.parametrize("threads", [1, 4])
def test_a_run_stops_before_it_could_pass_its_cap_and_the_next_goes_on(priced, threads):
    priced.set(model_concurrency=threads).answer = in_turn(slow(HALF_A_DOLLAR, 0.01))
    usage, said = find(*TEXTS)
    assert (usage["calls"], usage["cost"], usage["skipped"], usage["failed"]) == (3, 1.5, 5, 0)
    assert "Stopped with 5 inputs left. The next call could pass the run's cap of $2.00, of which $1.50" in said
    assert (last_run().outcome, last_run().cost) == ("stopped", 1.5)
    usage, _ = find("--max-cost", "5", *TEXTS)
    assert (usage["calls"], usage["cached"], usage["stopped"]) == (5, 3, None)


def test_the_daily_cap_spans_runs_warns_first_and_lifts_the_next_day(priced):
    priced.set(max_cost_per_day=2, spending_warning_percent=75)
    assert "warning" not in find("a", "b")[1]
    assert "warning: Today's calls took $1.50 of the daily cap of $2.00." in find("c")[1]
    usage, said = find("--max-cost", "100", "a", "d")
    assert (usage["calls"], usage["cached"], usage["skipped"]) == (0, 1, 1)
    assert "max_cost_per_day" in said
    with open_audit() as audit:
        audit.database.execute("UPDATE calls SET started = started - 25 * 3600")
    assert run("d").failure is None


def test_two_processes_cannot_both_spend_the_last_of_the_daily_cap(priced):
    both, waiting = threading.Barrier(2, timeout=60), {"one 0", "two 0"}

    def answer(agent, text):
        if text in waiting:
            both.wait()
        return HALF_A_DOLLAR.ljust(400)

    priced.set(max_cost_per_day=5.5, max_cost_per_run=100).answer = answer
    processes = [child.start(*(f"{name} {number}" for number in range(8))) for name in ("one", "two")]
    usages = [json.loads(process.communicate(timeout=120)[0])["usage"] for process in processes]
    assert all("daily cap" in usage["stopped"] for usage in usages)
    assert len(priced.requests) == sum(usage["cost"] for usage in usages) == 5
    assert sum(past.cost for past in recent_runs(None, None)) == 5


@pytest.mark.parametrize("setting", ["max_tokens_per_run", "max_tokens_per_day"])
def test_a_model_without_a_price_is_capped_in_tokens_even_if_its_server_counts_none(priced, setting):
    priced.set(model_prices=[], **{setting: 2000}).answer = in_turn(Reply(NOTHING, counts_tokens=False))
    usage, said = find("--max-cost", "1", *TEXTS)
    assert 0 < usage["calls"] < len(TEXTS) and 0 < usage["unpriced_tokens"] <= 2000
    assert setting in usage["stopped"]
    assert "at an unknown price" in said and "--max-cost cannot hold" in said


@pytest.mark.parametrize("prices", [[], ["test-model=1/1"]])
def test_a_cap_of_nothing_allows_no_call(priced, prices):
    priced.set(model_prices=prices)
    assert (run(max_cost=0).failure.kind, priced.requests) == ("stopped", [])


def test_a_cap_must_be_an_amount():
    with pytest.raises(KbError, match="cannot be nan"):
        runtime(max_cost=float("nan"))


def test_prices_and_context_sizes_are_listed_by_provider():
    def model(name, **settings):
        chosen = UserSettings(**settings)
        return Model(name, chosen_endpoint(chosen), chosen)

    for listed in (model("gpt-4o-mini"), model("claude-haiku-4-5", model_provider="anthropic")):
        assert 0 < listed.spend(1000, 100).cost < 0.01 and listed.context > 100_000
    for unlisted in (model("no-such-model"), model("gpt-4o-mini", model_provider="ollama")):
        assert (unlisted.spend(1000, 100).cost, unlisted.context) == (None, 8192)
    assert model("gpt-4o-mini", model_prices=("gpt-4o-mini=2/10",)).spend(1000, 100).cost == 0.003


def test_no_call_is_made_without_the_audit(priced):
    audit_path().parent.mkdir(parents=True)
    audit_path().write_bytes(b"not a database " * 100)
    with pytest.raises(KbError, match="audit of model calls cannot be used"):
        run()
    assert not priced.requests


def test_recall_works_with_the_model_off_or_the_budget_spent(priced, approved):
    assert find("--no-model", "a") == (None, "")
    priced.set(max_cost_per_day=0)
    assert run().failure.kind == "stopped"
    assert approved.search("--lexical", "postgresql")[0] == POSTGRES
    assert not priced.requests
