"""A log of Claude Code or Codex is read as far as it can be."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.base.errors import Unreadable
from kb.sources.chats import lines
from kb.sources.chats.archives import zstd
from kb.sources.chats.conversation import ACTS, TURN_LETTERS
from kb.sources.chats.reading import open_chats, read_turns
from tests.support.chats import ClaudeSession, CodexThread, said, turns_of

ODD_VALUES = [None, True, -1, 1e300, "", "\ud800", "user", [], [None], [[]], [{"type": []}], {}, {"type": {}}]


@pytest.fixture(params=["claude-code", "bare", "legacy", "paginated"])
def log(home, request):
    is_claude = request.param == "claude-code"
    log = ClaudeSession(home, "/work/shop") if is_claude else CodexThread(home, "/work/shop", request.param)
    log.human("Où vont les sessions ?")
    log.tool("Bash", {"command": "ls"}, "cart.py")
    log.asked("Which store?", ["Redis", "Postgres"], ["Postgres"])
    log.assistant("Postgres 🐘")
    log.human("Go ahead.")
    if is_claude:
        log.plan("# Postgres")
    else:
        log.propose("# Postgres")
        log.human("Implement the plan.")
    return log


def acts(turns):
    return [turn for turn in turns if turn.role in ACTS]


def turns_if_any(path):
    try:
        return turns_of(path)
    except Unreadable:
        return []


def places_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


@given(data=st.data(), packed=st.booleans())
@settings(max_examples=60)
def test_any_truncation_reads_a_prefix_with_the_same_keys(log, tmp_path, data, packed):
    whole = zstd.compress(log.path.read_bytes()) if packed else log.path.read_bytes()
    cut = tmp_path / "cut.jsonl"
    cut.write_bytes(whole[: data.draw(st.integers(0, len(whole)))])
    read = acts(turns_if_any(cut))
    assert read == acts(turns_of(log.path))[: len(read)]


@given(data=st.data())
@settings(max_examples=120)
def test_a_value_of_any_other_type_gives_well_formed_turns(log, tmp_path, data):
    records = log.records()
    places = list(places_in(records))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    odd = tmp_path / "odd.jsonl"
    odd.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    turns = turns_if_any(odd)
    assert len({turn.key for turn in turns}) == len(turns)
    assert all((turn.text + turn.tool + turn.call).encode() or turn.role == "tool" for turn in turns)


def test_a_half_written_last_line_is_left_without_a_warning(log):
    expected, problems = turns_of(log.path), []
    log.path.write_bytes(log.path.read_bytes() + b'{"type":"user","mess')
    assert turns_of(log.path, problems) == expected
    assert not problems


def test_a_broken_line_is_named_and_an_unknown_record_is_passed_over(log):
    expected, problems = turns_of(log.path), []
    rows = log.path.read_bytes().splitlines(keepends=True)
    rows[3:3] = [b'{"type": "us\xff\n', b'{"type": "hologram", "payload": {"type": "new"}}\n']
    log.path.write_bytes(b"".join(rows))
    assert turns_of(log.path, problems) == expected
    assert [problem.line for problem in problems] == [4]


@pytest.mark.parametrize(
    "change",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data.replace(b"}\n{", b"}{", 4),
        lambda data: data.rstrip(),
    ],
    ids=["byte-order mark", "windows lines", "records run together", "no last line break"],
)
def test_the_way_a_file_was_saved_changes_nothing(log, change):
    expected = turns_of(log.path)
    log.path.write_bytes(change(log.path.read_bytes()))
    assert turns_of(log.path) == expected


def test_what_is_written_during_a_reading_waits_for_the_next(log):
    expected = turns_of(log.path)
    turns = read_turns(open_chats(log.path)[0], [])
    first = next(turns)
    log.human("One more.")
    assert [first, *turns] == expected


def test_a_compressed_file_that_is_cut_off_gives_its_start_and_a_warning(home):
    thread, problems = CodexThread(home, "/work/shop"), []
    for number in range(1_500):
        thread.human(f"Step {number}.")
    packed = zstd.compress(thread.path.read_bytes())
    thread.path.write_bytes(packed[: len(packed) // 2])
    assert acts(turns_of(thread.path, problems))[100].text == "Step 100."
    assert "cut off" in problems[0].message


def test_a_giant_line_is_cut_in_less_memory_than_it_takes(home):
    session, size = ClaudeSession(home, "/work/shop"), 24 << 20
    session.tool("Bash", {"command": "cat dump"}, "x" * size)
    session.human("Thanks.")
    tracemalloc.start()
    try:
        (_, result), last = said(session.path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(result), result[-2:], last) == (TURN_LETTERS, "x…", ("human", "Thanks."))
    assert peak < size


def test_a_line_too_large_even_when_cut_is_named_and_the_next_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_PLAIN_LINE_BYTES", 100)
    monkeypatch.setattr(lines, "_CUT_LINE_BYTES", 1000)
    path, problems = tmp_path / "log.jsonl", []
    records = [{"long": "é\n" * 50}, {"many": ["a"] * 50_000}, {"short": 1}]
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records) + '{"half written": "' + "a" * 200)

    assert list(lines.read_lines(path, problems)) == [(1, records[0]), (3, records[2])]
    assert [(one.line, "too large" in one.message) for one in problems] == [(2, True)]
