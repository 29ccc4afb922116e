"""The files and databases of Copilot and Cursor, when they are cut off, locked, damaged or huge."""

import io
import json
import random
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.base.errors import Unreadable
from kb.sources.chats import big_json
from kb.sources.chats.conversation import TURN_LETTERS
from kb.sources.chats.reading import open_chats, read_turns
from tests.support.editor_chats import (
    SESSION,
    bubble,
    composer,
    event,
    files_under,
    found_for,
    line,
    push,
    query,
    request,
    said_in,
    session,
    snapshot,
    store_values,
    tool_events,
    transcript,
    turns_in,
    use,
    write,
    write_events,
    write_lines,
    write_session,
)

PROMPTS = [f"Prompt {number} «é» 😀" for number in range(6)]
HOLDER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.executescript(sys.argv[2])
print(flush=True)
sys.stdin.read()
"""
NEWER = f"""UPDATE cursorDiskKV SET value = '{{"type": 1, "text": "Newer"}}' WHERE key = 'bubbleId:{SESSION}:b0';"""


def each_form(folder):
    carousel = {
        "kind": "questionCarousel",
        "questions": [{"id": "q", "options": [{"label": "A", "value": "a"}]}],
        "data": {"q": "a"},
    }
    requests = [
        request(text, "Done.", carousel, {"kind": "toolInvocationSerialized", "toolId": "edit"}) for text in PROMPTS
    ]
    asked = tool_events("ask_user", {"question": "Which?", "choices": ["A"]}, "User selected: A")
    reply = line("assistant", "Done.", use("AskQuestion", questions=[{"id": "q"}]), use("CallMcpTool", server="kb"))
    return [
        write_session(folder / "whole.json", *requests),
        write_lines(
            folder / "log.jsonl", [snapshot(*requests[:3]), *(push(["requests"], one) for one in requests[3:])]
        ),
        write_events(
            folder / "events.jsonl", *(one for text in PROMPTS for one in (event("user.message", content=text), *asked))
        ),
        write_lines(folder / f"{SESSION}.jsonl", [one for text in PROMPTS for one in (query(text), reply)]),
    ]


def prompts_in(path, problems=None):
    return [(turn.text, turn.key) for turn in turns_in(path, problems) if turn.role == "human"]


@contextmanager
def held(path, script):
    """Another process has run the script, and keeps the database open."""
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER, path, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.readline()
        yield holder


@pytest.mark.parametrize("form", range(4))
def test_a_file_cut_anywhere_gives_the_prompts_before_the_cut(tmp_path, form):
    path = each_form(tmp_path)[form]
    content, whole = path.read_bytes(), prompts_in(path)
    assert [text for text, _ in whole] == PROMPTS
    for size in random.Random(form).sample(range(len(content)), 60):
        path.write_bytes(content[:size])
        prompts = []
        with suppress(Unreadable):
            prompts = prompts_in(path)
        assert prompts == whole[: len(prompts)]
        assert len(prompts) >= content[:size].count(b"Prompt") - 1


@pytest.mark.parametrize("form", range(4))
def test_values_of_the_wrong_type_are_passed_over(tmp_path, form):
    chance, path = random.Random(form), each_form(tmp_path)[form]
    records = [json.loads(text) for text in (path.read_text().splitlines() if form else [path.read_text()])]

    def spoiled(value):
        if chance.random() < 0.04:
            return chance.choice([None, True, -1, 1e300, "", "\ud800", [], [[]], {}, {"kind": {}}])
        if isinstance(value, dict):
            return {name: spoiled(inner) for name, inner in value.items()}
        return [spoiled(inner) for inner in value] if isinstance(value, list) else value

    read = 0
    for _ in range(60):
        path.write_text("".join(json.dumps(spoiled(record)) + "\n" for record in records))
        with suppress(Unreadable):
            read += bool("".join(turn.text + turn.call for turn in turns_in(path)).encode())
    assert read > 40


def test_a_cut_off_session_and_a_damaged_line_are_reported(tmp_path):
    whole, log, *_ = each_form(tmp_path)
    whole.write_bytes(whole.read_bytes()[:-200])
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join([*lines[:2], "{oops\n", *lines[2:]]))
    problems = []
    assert len(prompts_in(whole, problems)) == len(prompts_in(log, problems)) == 6
    assert [(problem.file, problem.line) for problem in problems] == [(str(whole), None), (str(log), 3)]


def test_a_file_that_yields_nothing_is_unsupported(repo, tmp_path):
    for path in (
        write_lines(tmp_path / "a.jsonl", [snapshot(), push(["exchanges"], {"ask": "Hello"})]),
        write_events(tmp_path / "b.jsonl", event("person.says", content="Hello")),
        store_values(tmp_path / "state.vscdb", {"theme": "dark"}),
    ):
        assert "unsupported" in repo.kb("chats", "show", str(path), status=2).err


@pytest.mark.parametrize("is_log", [False, True])
def test_a_large_session_is_read_in_little_memory(tmp_path, is_log):
    requests = [request("Huge", "x" * 8_000_000), *(request(str(number), "y" * 100_000) for number in range(160))]
    changes = [snapshot(), *(push(["requests"], one) for one in requests)]
    path = write_lines(tmp_path / "large", changes if is_log else [session(*requests)])
    (chat,) = open_chats(path)
    tracemalloc.start()
    try:
        lengths = [len(turn.text) for turn in read_turns(chat, []) if turn.role == "assistant"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert lengths == [TURN_LETTERS] * 161
    assert peak < path.stat().st_size / 2


@settings(max_examples=60)
@given(st.lists(st.text(st.sampled_from('a"\\\n😀é'))), st.booleans(), st.integers(1, 9))
def test_streamed_json_is_the_same_however_it_arrives(texts, escaped, size):
    file = io.BytesIO(json.dumps({"skipped": texts, "wanted": [texts, *texts]}, ensure_ascii=escaped).encode())
    values = big_json.values_at(lambda _: file.read(size), {"wanted.item"})
    assert [value for _, value in values] == [texts, *texts]


def test_a_huge_value_in_a_database_is_cut(tmp_path):
    path = composer(tmp_path / "state.vscdb", bubble(2, "é\n" * 1_000_000), bubble(1, "Thanks"))
    assert [len(text) for _, text in said_in(path)] == [TURN_LETTERS, 6]


@pytest.mark.parametrize(
    ("script", "text", "warns"),
    [
        (NEWER, "Newer", False),
        (f"BEGIN IMMEDIATE; {NEWER}", "Older", False),
        (f"PRAGMA locking_mode = EXCLUSIVE; {NEWER}", "Newer", False),
        (f"PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; {NEWER}", "Older", True),
    ],
)
def test_a_database_in_use_is_read_and_its_folder_stays_as_it_is(tmp_path, script, text, warns):
    path, problems = composer(tmp_path / "store" / "state.vscdb", bubble(1, "Older")), []
    with held(path, script):
        before = files_under(path.parent)
        assert said_in(path, problems) == [("human", text)]
        assert files_under(path.parent) == before
    assert ["locked" in problem.message for problem in problems] == [True] * warns


@pytest.mark.parametrize("lost", ["", "-shm"])
def test_the_log_that_a_crash_left_is_read_and_left(tmp_path, lost):
    path = composer(tmp_path / "store" / "state.vscdb", bubble(1, "Older"))
    with held(path, NEWER) as holder:
        holder.kill()
    if lost:
        path.with_name(path.name + lost).unlink()
    before = files_under(path.parent)
    assert said_in(path) == [("human", "Newer")]
    assert files_under(path.parent) == before


def test_a_damaged_database_is_read_as_far_as_it_can_be_and_never_in_silence(tmp_path):
    texts = [f"{number} {'x' * 900}" for number in range(40)]
    path = composer(tmp_path / "state.vscdb", *(bubble(1, text) for text in texts))
    content, partly = path.read_bytes(), 0
    for at in range(4096, len(content), 4096):
        for damaged in (content[:at], content[:at] + bytes(4096) + content[at + 4096 :]):
            path.write_bytes(damaged)
            problems = []
            with suppress(Unreadable):
                read = [text for _, text in said_in(path, problems)]
                assert set(read) <= set(texts)
                assert read == texts or problems
                partly += 0 < len(read) < len(texts)
    assert partly > 10


def test_a_database_that_cannot_be_opened_is_reported_and_hides_no_other_chat(home, tmp_path):
    path = write(home / ".config/Cursor/User/globalStorage/state.vscdb", "not a database " * 100)
    transcript(home, tmp_path / "shop", query("Hello"))
    found = found_for(tmp_path / "shop")
    assert ([chat.id for chat in found.chats], [problem.file for problem in found.problems]) == ([SESSION], [str(path)])
