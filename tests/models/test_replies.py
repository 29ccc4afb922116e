import pytest

from tests.models.finder import FINDER, NOTHING, Found, echo, halves, kinds, run, run_all, runtime, titles
from tests.support.model_server import CUT_OFF, EMPTY, PROSE, REFUSAL, Reply, error, in_turn


def test_an_answer_comes_back_typed(any_server):
    opened = runtime()
    outcome = opened.run(FINDER, "Use Postgres.")
    assert (titles(outcome), outcome.failure, outcome.model) == (["Use Postgres."], None, "test-model")
    assert [(request.agent, request.text) for request in any_server.requests] == [("finder", "Use Postgres.")]
    assert opened.usage.calls == 1
    assert opened.usage.input_tokens > opened.usage.output_tokens > 0


def test_only_a_valid_empty_list_means_that_nothing_was_found(any_server):
    for reply, kind, calls in [(EMPTY, "empty", 1), (CUT_OFF, "cut-off", 1), (PROSE, "invalid", 2)]:
        any_server.answer, opened = in_turn(reply), runtime()
        outcome = opened.run(FINDER, "Hello.")
        assert (outcome.outputs, outcome.failure.kind, outcome.cached) == ([], kind, False)
        assert (opened.usage.calls, opened.usage.failed) == (calls, 1)
    any_server.answer = in_turn(NOTHING)
    first, second = run("Hello."), run("Hello.")
    assert (first.outputs, first.failure, first.cached) == ([Found([])], None, False)
    assert (second.outputs, second.cached) == ([Found([])], True)


@pytest.mark.parametrize(
    "reply", ["{}", "[]", "null", '{"error": "busy"}', '{"items": [', {"items": [{"title": "A", "confidence": 7}]}]
)
def test_json_of_another_shape_is_no_answer(server, reply):
    server.answer = in_turn(reply)
    assert run().failure.kind == "invalid"


def test_a_reply_that_hit_the_limit_is_not_trusted_even_if_it_parses(any_server):
    any_server.answer = in_turn(Reply(NOTHING, ending="length"))
    assert run().failure.kind == "cut-off"


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_refusal_is_neither_repaired_nor_split(server, provider):
    server.configure(provider).answer = in_turn(REFUSAL)
    assert kinds(run_all(runtime(), ["a b"], halves)) == ["refused"]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply", ['```json\n{"items": []}\n```', '<think>\nNo.\n</think>\n{"items": []}', 'No.</think>{"items": []}']
)
def test_wrapping_around_the_json_is_forgiven(server, reply):
    server.answer = in_turn(reply)
    assert run().outputs == [Found([])]


def test_a_tag_inside_the_answer_is_not_taken_for_wrapping(server):
    assert titles(run("Strip </think> tags.")) == ["Strip </think> tags."]


def test_the_repair_says_what_was_wrong(any_server):
    any_server.answer = in_turn({"items": [{"title": 1}]}, {"items": [{"title": "A"}]})
    assert titles(run()) == ["A"]
    *_, shown, plea = any_server.requests[1].body["messages"]
    assert shown == {"role": "assistant", "content": '{"items":[{"title":1}]}'}
    assert "$.items[0].title" in plea["content"]


@pytest.mark.parametrize("bad", [EMPTY, CUT_OFF, PROSE, error(400, "This exceeds the context length.")])
def test_a_failed_input_is_split_and_the_split_is_remembered(server, bad):
    server.answer = lambda agent, text: bad if " " in text else echo(agent, text)
    [first] = run_all(runtime(), ["a b c"], halves)
    assert (titles(first), first.failure, first.cached) == (["a", "b", "c"], None, False)
    server.requests.clear()
    [second] = run_all(runtime(), ["a b c"], halves)
    assert (second.outputs, second.cached, server.requests) == (first.outputs, True, [])


def test_splitting_is_bounded_and_leaves_nothing_cached_when_it_fails(server):
    server.answer, text = in_turn(EMPTY), " ".join(map(str, range(64)))
    assert kinds(run_all(runtime(), [text], halves)) == ["empty"]
    assert len(server.requests) == 1 + 2 + 4
    server.answer = echo
    assert titles(run_all(runtime(), [text], halves)[0]) == [text]


def test_only_the_failed_part_is_asked_again(server):
    server.answer = lambda agent, text: EMPTY if "b" in text else echo(agent, text)
    [outcome] = run_all(runtime(), ["a b"], halves)
    assert (titles(outcome), outcome.failure.kind) == (["a"], "empty")
    server.answer = echo
    server.requests.clear()
    assert titles(run_all(runtime(), ["a b"], halves)[0]) == ["a", "b"]
    assert server.texts() == ["b"]


def test_an_input_far_past_the_context_is_not_sent(server):
    server.configure(model_context=1024)
    assert run("word " * 2000).failure.kind == "too-long"
    assert not server.requests
