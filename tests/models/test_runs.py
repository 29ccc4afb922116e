"""`kb runs`."""

from kb.base.repository import Repository
from kb.base.user_settings import audit_path
from tests.models.finder import echo, run_all, runtime
from tests.support.model_server import EMPTY, PROSE, error, in_turn
from tests.support.repos import Repo


def run_in(repo, *texts):
    opened = runtime(Repository(repo.path))
    run_all(opened, texts)
    return opened.usage


def test_every_run_is_listed_with_its_outcome_tokens_and_cost(priced, repo):
    first = run_in(repo, "a private sentence", "b")
    run_in(repo, "b")
    priced.answer = in_turn(EMPTY)
    run_in(repo, "b", "c")
    run_in(repo, "c")
    priced.answer = in_turn(error(401))
    run_in(repo, "c", "d")
    listed = repo.json("runs")
    keys = ("outcome", "calls", "failed_calls", "answered", "cached", "failed", "skipped")
    assert [tuple(run[key] for key in keys) for run in reversed(listed["runs"])] == [
        ("done", 2, 0, 2, 0, 0, 0),
        ("done", 0, 0, 1, 1, 0, 0),
        ("partial", 1, 1, 1, 1, 1, 0),
        ("failed", 1, 1, 0, 0, 1, 0),
        ("stopped", 1, 1, 0, 0, 0, 2),
    ]
    oldest = listed["runs"][-1]
    assert (oldest["input_tokens"], oldest["output_tokens"]) == (first.input_tokens, first.output_tokens)
    assert oldest["cost"] == listed["today"]["cost"] == first.output_tokens / 100 > 0
    heading, *_, row, today = repo.kb("runs").out.splitlines()
    assert heading.split()[-6:] == ["calls", "cached", "failed", "tokens", "cost", "outcome"]
    assert row.split()[3:] == ["test", "test-model", "2", "0", "0", str(first.tokens), f"${first.cost:.2f}", "done"]
    assert today == f"Today, in all projects: ${first.cost:.2f} of $10.00."
    assert b"private" not in audit_path().read_bytes()


def test_one_run_shows_its_calls_and_why_it_stopped(priced, repo):
    priced.answer = in_turn(PROSE, echo("finder", "a"), error(404))
    run_in(repo, "a", "b")
    name = repo.json("runs")["runs"][0]["id"][:5]
    calls = repo.json("runs", name)["calls"]
    assert [(call["agent"], call["version"], call["result"]) for call in calls] == [
        ("finder", 1, result) for result in ("invalid", "ok", "no-model")
    ]
    assert calls[0]["cost"] > 0 == calls[2]["cost"]
    shown = repo.kb("runs", name).out
    assert "does not know the model test-model" in shown and "1 answered (0 cached), 0 failed, 1 left" in shown
    assert [line.split()[-1] for line in shown.splitlines()[-3:]] == ["invalid", "ok", "no-model"]
    assert "There is no run '%'" in repo.kb("runs", "%", status=2).err
    run_in(repo, "a")
    assert "more than one run" in repo.kb("runs", "", status=2).err


def test_runs_belong_to_a_project_and_spending_to_the_user(server, repo, tmp_path):
    server.configure("ollama", max_tokens_per_day=10_000, spending_warning_percent=1)
    other = Repo.create(tmp_path / "other")
    repo.git("worktree", "add", "--quiet", "--detach", str(tmp_path / "worktree"))
    tokens = run_in(Repo(tmp_path / "worktree"), "a").tokens + run_in(other, "a").tokens
    assert [run["project"] for run in repo.json("runs")["runs"]] == [str(repo.path)]
    outside = Repo(tmp_path)
    shown = outside.kb("runs", "--all")
    assert [line.split()[-3:] for line in shown.out.splitlines()[1:3]] == [
        ["?", "done", str(project.path)] for project in (other, repo)
    ]
    assert shown.out.endswith(f"{tokens} of 10,000 tokens at an unknown price.\n")
    assert shown.err == f"warning: Today's calls took {tokens} tokens of the daily cap of 10,000 tokens.\n"
    assert [outside.json("runs", "--all", "-n", count)["more"] for count in "120"] == [True, False, False]


def test_before_any_run(repo):
    assert "kb config model NAME" in repo.kb("runs").err
    assert repo.json("runs")["runs"] == []
    assert not audit_path().exists()
