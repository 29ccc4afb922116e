"""What each protocol is sent, and the ways in which compatible servers differ."""

import pytest

from kb.agents.endpoint import chosen_endpoint
from kb.agents.providers.openai_chat import limit_names
from kb.base.user_settings import UserSettings
from tests.models.finder import FINDER, NOTHING, echo, kinds, last_results, run, run_all, runtime, titles
from tests.support import model_shapes
from tests.support.model_server import Reply, error, in_turn

ONLY_THOUGHTS = Reply("", ending="length", thoughts="Let me see. " * 30)


def limit(request):
    return request.body.get("max_tokens") or request.body["options"]["num_predict"]


def test_ollama_is_told_its_context_size_and_not_to_cut_the_input(server):
    server.configure("ollama")
    run("a")
    server.configure("ollama", model_context=32768)
    run("b")
    assert [request.body["options"]["num_ctx"] for request in server.requests] == [8192, 32768]
    assert {(one.path, one.body["truncate"], one.body["shift"]) for one in server.requests} == {
        ("/api/chat", False, False)
    }


def test_anthropic_is_asked_natively(server):
    server.configure("anthropic")
    run()
    [request] = server.requests
    assert request.path == "/v1/messages"
    assert request.body["output_config"]["format"]["schema"]["required"] == ["items"]


def test_input_that_an_anthropic_server_had_cached_is_counted(server):
    message = model_shapes.anthropic_reply("test-model", '{"items": []}', "stop", (1, 5), "")
    message["usage"]["cache_read_input_tokens"] = 160
    server.configure("anthropic").answer = in_turn(Reply(message, raw=True))
    opened = runtime()
    opened.run(FINDER, "a")
    assert (opened.usage.input_tokens, opened.usage.output_tokens) == (161, 5)


def test_an_anthropic_model_without_schemas_gets_the_schema_in_its_prompt(server):
    server.configure("anthropic").unsupported = {"output_config"}
    assert kinds(run_all(runtime(), ["a", "b"])) == [None, None]
    assert ["output_config" in request.body for request in server.requests] == [True, False, False]
    assert '"required":["items"]' in server.requests[-1].body["system"]


@pytest.mark.parametrize(
    ("unsupported", "formats"),
    [
        (set(), ["json_schema", "json_schema"]),
        ({"json_schema"}, ["json_schema", "json_object", "json_object"]),
        ({"response_format"}, ["json_schema", "json_object", None, None]),
    ],
)
def test_structured_output_falls_back_as_far_as_the_server_needs_and_stays_there(server, unsupported, formats):
    server.unsupported = unsupported
    assert kinds(run_all(runtime(), ["a", "b"])) == [None, None]
    assert [request.body.get("response_format", {}).get("type") for request in server.requests] == formats


def test_a_model_that_refuses_temperature_and_max_tokens_still_gets_a_limit(server):
    server.unsupported = {"temperature", "max_tokens"}
    assert titles(run("a")) == ["a"]
    assert server.requests[-1].body["max_completion_tokens"] == 100
    server.unsupported = {"max_tokens", "max_completion_tokens"}
    assert run("b").failure.kind == "rejected"


def test_only_openai_itself_gets_the_newer_name_for_the_limit_first(server):
    assert limit_names(chosen_endpoint(UserSettings()))[0] == "max_completion_tokens"
    run()
    assert server.requests[0].body["max_tokens"] == 100


def test_a_model_that_reasons_is_given_room_for_it(any_server):
    any_server.answer = lambda agent, text: ONLY_THOUGHTS if limit(any_server.requests[-1]) == 100 else NOTHING
    opened = runtime()
    letters = opened.input_letters(FINDER)
    assert kinds(run_all(opened, ["a", "b"])) == [None, None]
    assert [limit(request) for request in any_server.requests] == [100, 4096, 4096]
    assert last_results() == ["cut-off", "ok", "ok"]
    assert opened.input_letters(FINDER) == letters


def test_the_room_to_reason_grows_once_and_never_past_what_the_user_chose(server):
    server.answer = in_turn(ONLY_THOUGHTS)
    assert run().failure.kind == "cut-off"
    server.configure(model_reasoning_tokens=50)
    assert "model_reasoning_tokens" in run().failure.message
    assert [limit(request) for request in server.requests] == [100, 4096, 150]


def completion(message, finish_reason="stop", **usage):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    return Reply({"choices": [choice], "usage": usage or None}, raw=True)


def test_a_filtered_reply_is_a_refusal(server):
    server.answer = in_turn(completion({"content": '{"items": []}'}, "content_filter"))
    assert run().failure.kind == "refused"


def test_content_in_parts_and_reasoning_that_only_the_total_counts(server):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": '{"items": []}'}]
    server.answer = in_turn(completion({"content": parts}, prompt_tokens=10, completion_tokens=5, total_tokens=65))
    opened = runtime()
    assert opened.run(FINDER, "a").failure is None
    assert (opened.usage.input_tokens, opened.usage.output_tokens) == (10, 55)


def test_a_gateways_error_under_status_200_is_tried_again(server):
    server.answer = in_turn(Reply({"error": {"message": "Upstream failed.", "code": 502}}, raw=True), NOTHING)
    assert run().failure is None
    assert last_results() == ["server", "ok"]


def test_what_is_no_chat_reply_is_a_failure(any_server):
    pages = [Reply("<html>Sign in</html>", raw=True, headers={"Content-Type": "text/html"})]
    for reply in [*pages, *(Reply(body, raw=True) for body in ("", "{}", "[]", "null", '{"choices": []}', '{"mess'))]:
        any_server.answer = in_turn(reply)
        outcome = run()
        assert (outcome.outputs, outcome.failure.kind) == ([], "server"), reply
        assert "model_url" in outcome.failure.message


def test_an_error_that_echoes_the_input_is_not_read_for_its_words(server):
    body = {"error": {"message": "Could not generate.", "failed_generation": "An invalid model; the credit balance."}}
    server.answer = lambda agent, text: Reply(body, status=400) if text == "a" else echo(agent, text)
    assert kinds(run_all(runtime(), ["a", "b"])) == ["rejected", None]


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "request (5000 tokens) exceeds the available context size (4096 tokens)"),
        error(400, "prompt is too long: 250000 tokens > 200000 maximum"),
        error(429, "Request too large for this model, on tokens per minute."),
        Reply({"error": "the input length exceeds the context length"}, status=400),
        Reply("", status=413),
    ],
)
def test_an_overflow_is_known_by_each_servers_words(server, reply):
    server.answer = in_turn(reply)
    assert (run().failure.kind, len(server.requests)) == ("too-long", 1)


def test_the_stand_in_refuses_a_request_of_another_shape(any_server):
    run()
    [request] = any_server.requests
    name = {"/v1/messages": "anthropic", "/api/chat": "ollama"}.get(request.path, "openai")
    for change in ({"num_ctx": 4096}, {"stream": True}, {"messages": [{"role": "user", "text": "a"}]}):
        with pytest.raises((AssertionError, ValueError)):
            getattr(model_shapes, f"check_{name}")(request.body | change, request.headers)
