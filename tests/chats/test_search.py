import json
import shutil

import pytest

from kb.index import chats as chat_index
from tests.support.editor_chats import cli_log, event, line, query, tool_events, transcript, write_lines


def search(repo, *words):
    return json.loads(repo.kb("chats", "search", "--json", *words).out)


def snippets(repo, *words):
    return [hit["snippet"] for hit in search(repo, *words)["results"]]


def prompt(text):
    return event("user.message", content=text)


def index_of(repo):
    (folder,) = repo.path.glob(".git/kb/chat-words-*/")
    return folder


def test_a_result_says_where_it_is_and_how_to_open_it(home, repo):
    cli_log(home, repo.path, prompt("Add a cache"), event("assistant.message", content="I would use Redis."), id="one")
    transcript(home, repo.path.with_name("repo-2"), query("Redis for the sibling"))
    (hit,) = search(repo, "redis")["results"]
    shown = json.loads(repo.kb("chats", "show", "one", "--json").out)["turns"]
    assert hit == {
        "tool": "copilot",
        "conversation": "one",
        "title": "Add a cache",
        "turn": shown[1]["key"],
        "role": "assistant",
        "time": "2026-03-02T09:00:00Z",
        "snippet": "I would use Redis.",
    }
    assert repo.kb("chats", "search", "redis").out.splitlines() == [
        "1. Add a cache",
        "   copilot · 2026-03-02 09:00 · assistant",
        "   I would use Redis.",
        f"   kb chats show one --turn {hit['turn']}",
    ]


def test_questions_are_searched_but_not_tools_injected_text_or_subagents(home, repo):
    asked = tool_events("ask_user", {"question": "Which broker?", "choices": ["Kafka"]}, "User selected: Kafka")
    cli_log(home, repo.path, event("system.message", content="broker"), *tool_events("bash", {}, "broker"), *asked)
    write_lines(transcript(home, repo.path, query("Hello")).parent / "subagents" / "a.jsonl", [query("broker")])
    assert snippets(repo, "brokers") == ["Which broker? Kafka"]


def test_the_phrase_comes_first_and_the_snippet_shows_it(home, repo):
    long = f"{'Some other words. ' * 60}We keep an event log for audits."
    transcript(home, repo.path, query("Log, log, log this event"), line("assistant", long))
    assert snippets(repo, "event log") == ["We keep an event log for audits.", "Log, log, log this event"]
    assert len(snippets(repo, "-n", "1", "event log")) == 1


@pytest.mark.parametrize("words", ['"unclosed: [x', "???", "a:b AND (", "缓存"])
def test_no_character_is_syntax(home, repo, words):
    transcript(home, repo.path, query("Hello"))
    assert repo.kb("chats", "search", words).out == "Nothing found.\n"


def test_a_turn_that_was_copied_is_given_once(home, repo):
    for name in "abc":
        cli_log(home, repo.path, prompt("Redis"), id=name)
    cli_log(home, repo.path, prompt("Or perhaps not Redis"), id="d")
    assert snippets(repo, "-n", "2", "redis") == ["Redis", "Or perhaps not Redis"]


def test_only_changed_chats_are_read_again_and_deleted_ones_go(home, repo, monkeypatch):
    transcript(home, repo.path, query("Use Redis"), id="changed")
    transcript(home, repo.path, query("Redis is fast"), id="same")
    deleted = transcript(home, repo.path, query("Redis is gone"), id="deleted")
    assert len(snippets(repo, "redis")) == 3

    read, read_turns = [], chat_index.read_turns
    monkeypatch.setattr(
        chat_index, "read_turns", lambda chat, problems: read.append(chat.id) or read_turns(chat, problems)
    )
    transcript(home, repo.path, query("Drop Redis again"), id="changed")
    shutil.rmtree(deleted.parent)
    for _ in range(2):
        assert sorted(snippets(repo, "redis")) == ["Drop Redis again", "Redis is fast"]
    assert read == ["changed"]


def test_the_index_holds_no_secret_or_home_folder(home, repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    transcript(home, repo.path, query(f"Deploy with {token} from /home/quokka/notes.txt"))
    answer = repo.kb("chats", "search", "--json", "deploy").out
    assert "Deploy with" in answer
    stored = b"".join(path.read_bytes() for path in index_of(repo).iterdir()).lower()
    assert b"deploy" in stored
    for private in (token[4:], "quokka"):
        assert private not in answer
        assert private.lower().encode() not in stored
        assert snippets(repo, private) == []


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "*.idx"])
def test_a_damaged_index_is_built_again(home, repo, pattern):
    transcript(home, repo.path, query("Use Redis"))
    assert snippets(repo, "redis") == ["Use Redis"]
    for path in list(index_of(repo).glob(pattern)):
        # A file that is still mapped must not be cut short.
        path.unlink()
        path.write_bytes(b"damaged")
    assert snippets(repo, "redis") == ["Use Redis"]


def test_what_could_not_be_read_is_reported_by_every_search(home, repo):
    damaged = transcript(home, repo.path, query("Use Redis"), id="damaged")
    damaged.write_text(damaged.read_text() + "{oops\n")
    unknown = transcript(home, repo.path, {"speaker": "person"}, id="unknown")
    for _ in range(2):
        answer = search(repo, "redis")
        assert len(answer["results"]) == 1
        assert sorted(problem["file"] for problem in answer["problems"]) == [str(damaged), str(unknown)]


def test_other_commands_leave_chats_alone(home, approved):
    transcript(home, approved.path, query("Use Zanzibar"))
    approved.kb("index", "--only", "lexical")
    assert not list(approved.path.glob(".git/kb/chat-words-*"))
    assert snippets(approved, "zanzibar") == ["Use Zanzibar"]
    assert approved.kb("search", "--lexical", "zanzibar").out == "Nothing found.\n"


def test_having_no_conversation_is_said(repo):
    assert "no conversation" in repo.kb("chats", "search", "redis").err


def test_the_turn_that_was_found_can_be_shown_alone(home, repo):
    cli_log(home, repo.path, prompt("Add a cache"), event("assistant.message", content="I would use Redis."), id="one")
    command = repo.kb("chats", "search", "redis").out.splitlines()[-1].split()[1:]
    assert "I would use Redis." in repo.kb(*command).out
    assert [turn["text"] for turn in json.loads(repo.kb(*command, "--json").out)["turns"]] == ["I would use Redis."]
    assert "no turn 'gone'" in repo.kb("chats", "show", "one", "--turn", "gone", status=2).err


def test_artifacts_are_listed_with_the_code_that_they_name(home, repo):
    repo.commit({"shop/cart.py": "def add_item(): ...\n"})
    said = "For SHOP-12, run `npm test` on cart.py and `add_item`. See https://example.org/a\nKeyError: 'sku'"
    cli_log(home, repo.path, prompt(said), id="one")
    results = json.loads(repo.kb("chats", "show", "one", "--artifacts", "--json").out)["results"]
    assert {"ticket", "command", "url", "error"} <= {one["kind"] for one in results}
    assert {one["text"]: one["code"] for one in results if one["code"]} == {
        "cart.py": [{"path": "shop/cart.py", "name": ""}],
        "add_item": [{"path": "shop/cart.py", "name": "add_item"}],
    }
    assert "add_item  → shop/cart.py:add_item" in repo.kb("chats", "show", "one", "--artifacts").out
