"""Retries, timeouts, and what the user is told when no retry can help."""

import email.utils
import socket
import time

import pytest

from tests.models.finder import NOTHING, echo, kinds, last_results, last_run, run, run_all, runtime
from tests.support.model_server import RATE_LIMITED, SERVER_ERROR, ModelServer, Reply, error, in_turn, slow


def test_passing_faults_are_tried_again(any_server):
    any_server.answer = in_turn(SERVER_ERROR, Reply(hangs_up=True), RATE_LIMITED, error(529, retry_after=None), NOTHING)
    assert run().failure is None
    assert last_results() == ["server", "server", "busy", "busy", "ok"]


@pytest.mark.parametrize("headers", [{"Retry-After": "0.15"}, {"Retry-After-Ms": "150", "Retry-After": "1000"}])
def test_a_retry_waits_as_long_as_the_server_asks(server, headers):
    server.answer = in_turn(Reply("", status=429, headers=headers), NOTHING)
    assert run().failure is None
    first, second = server.requests
    assert second.time - first.time >= 0.15


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_wait_stops_the_run(server, as_date):
    wait = email.utils.formatdate(time.time() + 3650, usegmt=True) if as_date else 3650
    server.answer = in_turn(error(429, retry_after=wait))
    outcomes = run_all(runtime(), ["a", "b"])
    assert (kinds(outcomes), len(server.requests)) == (["stopped", "stopped"], 1)
    assert "a wait of 3,6" in outcomes[1].failure.message


def test_retries_are_bounded_and_one_bad_input_spares_the_rest(server):
    server.answer = lambda agent, text: error(500, "Out of memory.", "soon") if text == "a" else echo(agent, text)
    outcomes = run_all(runtime(), ["a", "b"])
    assert (kinds(outcomes), server.texts()) == (["server", None], ["a"] * 4 + ["b"])
    assert outcomes[0].failure.message == "The model server answered 500: Out of memory."


def test_a_lasting_rate_limit_stops_the_run(server):
    server.answer = in_turn(RATE_LIMITED)
    assert kinds(run_all(runtime(), ["a", "b"])) == ["stopped", "stopped"]
    assert server.texts() == ["a"] * 9


def test_a_server_that_fails_on_everything_is_left_alone(server):
    server.answer = in_turn(error(400))
    assert kinds(run_all(runtime(), list("abcdefg"))) == ["rejected"] * 5 + ["stopped"] * 2


@pytest.mark.parametrize("reply", [slow(NOTHING, 30), Reply(NOTHING, blank_lines=3000)], ids=["silent", "trickling"])
def test_a_request_times_out_and_is_counted_as_if_billed(any_server, reply):
    any_server.answer = in_turn(reply)
    any_server.set(model_timeout=0.05)
    failure = run().failure
    assert failure.kind == "timeout" and "model_timeout" in failure.message
    assert (last_results(), last_run().output_tokens) == (["timeout", "timeout"], 200)


def test_a_mistake_in_the_set_up_stops_the_run_with_the_next_step(any_server, monkeypatch):
    monkeypatch.setenv("KB_MODEL_KEY", "a-wrong-key")
    for reply, advice, result in [
        (error(401), "refused the key in $KB_MODEL_KEY", "no-access"),
        (error(400, "Please pass a valid API key"), "refused the key in $KB_MODEL_KEY", "no-access"),
        (error(404), "does not know the model test-model", "no-model"),
        (Reply({"error": {"message": "No.", "code": "model_not_found"}}, status=403), "kb config model", "no-model"),
        (Reply({"error": {"message": "No.", "code": "insufficient_quota"}}, status=429), "no credit", "no-credit"),
    ]:
        any_server.answer, opened = in_turn(reply), runtime()
        assert kinds(run_all(opened, ["a", "b"])) == ["stopped", "stopped"]
        assert advice in opened.usage.stopped
        assert (last_results(), opened.usage.skipped) == ([result], 2)


def test_a_missing_key_and_a_model_that_ollama_lacks(server):
    server.configure("ollama").answer = in_turn(error(401), Reply({"error": "model not found"}, status=404))
    assert run().failure.message == "The model server wants a key. Set $KB_MODEL_KEY."
    assert "`ollama pull test-model`" in run().failure.message


def test_a_server_that_is_not_running(any_server):
    # It holds the port, and does not listen.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        any_server.set(model_url=url)
        outcomes = run_all(runtime(), ["a", "b"])
    assert kinds(outcomes) == ["stopped", "stopped"]
    assert outcomes[0].failure.message.startswith(f"The model server at {url} cannot be reached")
    assert (last_results(), last_run().input_tokens) == (["unreachable"] * 4, 0)


def test_a_redirect_is_not_followed(any_server):
    with ModelServer(echo) as elsewhere:
        any_server.answer = in_turn(Reply(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
        assert "redirects" in run().failure.message
    assert not elsewhere.requests
