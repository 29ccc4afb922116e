"""Many inputs: how many at once, progress, and a run that is cut short."""

import json
import signal
import threading

import pytest

from kb.base.progress import silently
from tests.models import child
from tests.models.finder import FINDER, NOTHING, echo, last_results, last_run, run_all, runtime, titles
from tests.support.model_server import slow

TEXTS = list("abcdefghi")


@pytest.mark.parametrize(("chosen", "most"), [(None, 1), (3, 3)])
def test_so_many_requests_run_at_once_and_no_more(server, chosen, most):
    together = threading.Barrier(most, timeout=30)

    def answer(agent, text):
        together.wait()
        return slow(echo(agent, text), 0.03 if text == "a" else 0.005)

    server.configure(model_concurrency=chosen).answer = answer
    assert [titles(outcome)[0] for outcome in run_all(runtime(), TEXTS)] == TEXTS
    assert server.most_at_once == most


def test_work_of_several_calls_is_one_run_that_is_unfinished_until_all_are_done(server):
    server.set(model_concurrency=2)
    opened = runtime()

    def ask_twice(text):
        return [titles(opened.run(FINDER, one))[0] for one in (text, text.upper())], last_run().outcome

    assert opened.each(ask_twice, "ab", silently, "Finding") == [(["a", "A"], "unfinished"), (["b", "B"], "unfinished")]
    assert (last_run().outcome, last_run().answered, last_run().calls) == ("done", 4, 4)


def test_progress_moves_as_the_answers_come(server):
    steps, allowed = [], threading.Semaphore(0)

    def progress(items, label):
        for item in items:
            allowed.release()
            yield item
            steps.append((label, len(items), len(answered)))

    def answer(agent, text):
        assert allowed.acquire(timeout=30)
        answered.append(text)
        return NOTHING

    server.answer, answered = answer, []
    runtime().run_all(FINDER, TEXTS[:3], progress, "Finding")
    assert steps == [("Finding", 3, 1), ("Finding", 3, 2), ("Finding", 3, 3)]


@pytest.mark.parametrize(
    ("ending", "status", "outcome"), [(signal.SIGINT, 130, "interrupted"), (signal.SIGKILL, -9, "unfinished")]
)
def test_a_run_that_is_cut_short_is_audited_and_resumes_where_it_was(priced, ending, status, outcome):
    reached = threading.Event()

    def answer(agent, text):
        if text != "c":
            return echo(agent, text)
        reached.set()
        return slow(NOTHING, 600)

    priced.answer = answer
    with child.start("a", "b", "c", "d") as process:
        try:
            assert reached.wait(60)
            process.send_signal(ending)
            assert (process.communicate(timeout=60), process.returncode) == (("", ""), status)
        finally:
            process.kill()
    assert (last_run().outcome, last_results()) == (outcome, ["ok", "ok", "unanswered"])
    # The request that was cut off may be billed in full.
    assert 1 < last_run().cost < 2
    priced.answer = echo
    priced.requests.clear()
    out, err = child.start("a", "b", "c", "d").communicate(timeout=60)
    assert (json.loads(out)["found"], priced.texts()) == (["a", "b", "c", "d"], ["c", "d"])
    assert err.startswith("2 model calls, ") and err.endswith("; 2 answers from the cache.\n")


def test_an_error_in_kb_ends_the_run_and_is_audited(server):
    def broken(text):
        raise OSError("The disk is full.")

    server.answer = lambda agent, text: ""
    with pytest.raises(OSError, match="disk"):
        run_all(runtime(), TEXTS, broken)
    assert (last_run().outcome, last_run().stopped, server.texts()) == ("stopped", "The run ended in an error.", ["a"])
