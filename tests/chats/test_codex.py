"""What is read from a Codex thread."""

import datetime
import json

import pytest

from kb.base.errors import Unreadable
from kb.sources.chats.archives import zstd
from kb.sources.chats.project import Project
from kb.sources.chats.reading import find_chats
from tests.support.chats import START, CodexThread, said, turns_of

SPAWNED = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}


@pytest.fixture(params=["legacy", "paginated"])
def thread(home, request):
    return CodexThread(home, "/work/shop", request.param)


def spoken(thread):
    return [turn for turn in said(thread.path) if turn[0] != "injected"]


def talk(thread, *prompts):
    for prompt in prompts:
        thread.human(prompt)
        thread.assistant("Done.")


@pytest.mark.parametrize("form", ["bare", "unnumbered", "legacy", "paginated"])
def test_older_and_newer_forms_give_the_same_conversation_with_mirrored_entries_once(home, form):
    thread = CodexThread(home, "/work/shop", form)
    thread.injected("# AGENTS.md instructions for /work/shop\n\nAlways use tabs.")
    thread.human("Use Postgres.")
    thread.tool("shell", {"command": ["bash", "-lc", "kb search db"]}, json.dumps({"output": "nothing"}))
    thread.assistant("Done.")
    thread.assistant("Done.")
    talk(thread, "yes", "yes")
    thread.event("task_complete", last_agent_message="Done.")

    turns, done = turns_of(thread.path), ("assistant", "Done.")
    assert spoken(thread) == [
        ("human", "Use Postgres."),
        ("tool", "nothing"),
        done,
        done,
        *[("human", "yes"), done] * 2,
    ]
    assert [turn.call for turn in turns if turn.call] == ["kb search db"]
    assert len({turn.key for turn in turns}) == len(turns)
    assert all(turn.time for turn in turns)
    assert [chat.title for chat in find_chats(Project(["/work/shop"])).chats] == ["Use Postgres."]


def test_a_future_form_that_yields_no_message_is_unsupported(thread):
    header = thread.records()[0]
    future = {"type": "utterance", "payload": {"speaker": "person", "words": "Use Postgres."}}
    thread.path.write_text(f"{json.dumps(header)}\n{json.dumps(future)}\n")
    with pytest.raises(Unreadable, match="unsupported"):
        turns_of(thread.path)

    thread.path.write_text(f"{json.dumps(future)}\n")
    (problem,) = find_chats(Project(["/work/shop"])).problems
    assert problem.file == str(thread.path)
    assert "unsupported" in problem.message


def test_a_user_item_without_an_event_is_injected_unless_it_says_that_it_was_typed(thread):
    talk(thread, "Go.")
    thread.injected("Warning: use the patch tool.")
    thread.injected("Use Postgres.", internal_chat_message_metadata_passthrough={"content_item_kinds": ["user.text"]})
    thread.assistant("Done.")
    assert said(thread.path)[3:5] == [("injected", "Warning: use the patch tool."), ("human", "Use Postgres.")]


def test_a_message_is_known_by_its_role_where_it_has_no_type(thread):
    thread.line("response_item", {"role": "user", "content": [{"type": "input_text", "text": "Go."}]})
    assert spoken(thread) == [("human", "Go.")]


def test_a_prompt_counts_once_when_its_event_comes_before_its_item(thread):
    thread.event("user_message", message="Go.")
    thread.injected("Go.")
    thread.assistant("Done.")
    assert said(thread.path)[1:] == [("human", "Go."), ("assistant", "Done.")]


def test_the_request_is_taken_out_of_the_apps_wrapper(thread):
    thread.human("# Files mentioned by the user:\n\n## a.py\n\n## My request for Codex:\nRename it.\n")
    assert said(thread.path)[1:] == [("injected", "# Files mentioned by the user:\n\n## a.py"), ("human", "Rename it.")]


def test_the_prompt_of_a_review_was_not_typed(thread):
    thread.event("entered_review_mode")
    thread.human("Review the current changes.")
    thread.event("exited_review_mode")
    thread.human("Fix them.")
    assert spoken(thread) == [("agent", "Review the current changes."), ("human", "Fix them.")]


def test_a_compaction_does_not_repeat_the_history(thread):
    thread.human("One.")
    history = [record["payload"] for record in thread.records() if record["type"] == "response_item"]
    thread.line("compacted", {"message": "The user said one.", "replacement_history": history})
    assert said(thread.path)[1:] == [("human", "One."), ("injected", "The user said one.")]


def test_a_tool_is_named_with_its_server_even_inside_a_script(thread):
    thread.tool("search", {"query": "cache"}, [{"type": "input_text", "text": "Redis"}], namespace="mcp__kb")
    thread.tool("exec", 'await tools.mcp__kb__why({}); tools.exec_command({cmd: "kb search \\"db\\""})', "Postgres")
    assert [(turn.tool, turn.call, turn.text) for turn in turns_of(thread.path)[1:]] == [
        ("mcp__kb__search", "cache", "Redis"),
        ("exec mcp__kb__why", 'kb search "db"', "Postgres"),
    ]


@pytest.mark.parametrize(
    ("answers", "text", "chosen"),
    [
        (["Redis"], "Redis", ("Redis",)),
        (["Redis", "user_note: for now"], "Redis\nfor now", ("Redis",)),
        (["None of the above", "user_note: files"], "files", ()),
    ],
)
def test_an_answer_comes_with_its_question(thread, answers, text, chosen):
    thread.asked("Which store?", ["Redis", "Postgres"], answers)
    turn = turns_of(thread.path)[-1]
    assert (turn.role, turn.text, turn.question.text, turn.question.chosen) == ("answer", text, "Which store?", chosen)


def test_a_question_that_was_skipped_has_no_answer(thread):
    thread.asked("Which store?", ["Redis", "Postgres"], [])
    assert [role for role, _ in spoken(thread)] == ["tool"]


@pytest.mark.parametrize(
    "approval",
    [
        "Implement the plan.",
        "PLEASE IMPLEMENT THIS PLAN:\n# Postgres",
        "A previous agent produced the plan below to accomplish the user's task.\n\n# Postgres",
    ],
)
def test_only_an_approved_plan_is_a_plan(thread, approval):
    thread.propose("# Redis")
    thread.human("No.")
    thread.propose("# Postgres")
    thread.human(approval)
    thread.human("Implement the plan.")
    assert spoken(thread) == [
        ("assistant", "# Redis"),
        ("human", "No."),
        ("assistant", "# Postgres"),
        ("plan", "# Postgres"),
        ("human", "Implement the plan."),
    ]


@pytest.mark.parametrize(("undone", "kept"), [(0, 3), (1, 2), (2, 1), (9, 0)])
def test_turns_that_were_rolled_back_are_gone(thread, undone, kept):
    prompts = ["One.", "Two.", "Three."]
    talk(thread, *prompts)
    thread.event("thread_rolled_back", num_turns=undone)
    talk(thread, "Four.")
    assert [text for _, text in said(thread.path)[1::2]] == [*prompts[:kept], "Four."]


def test_a_reverted_thread_is_one_conversation_without_what_was_undone(home):
    first = CodexThread(home, "/work/shop", "paginated")
    talk(first, "Where do sessions go?")
    kept, end = turns_of(first.path), first.ordinal
    talk(first, "Use Redis.")
    first.wait(24 * 60)
    second = first.revert(end)
    talk(second, "Use Postgres.")
    end = second.ordinal
    talk(second, "Drop the index.")
    third = second.revert(end)
    first.path.touch()

    assert [chat.path for chat in find_chats(Project(["/work/shop"])).chats] == [str(third.path)]
    assert [text for role, text in said(third.path) if role == "human"] == ["Where do sessions go?", "Use Postgres."]
    assert turns_of(third.path)[: len(kept)] == kept

    first.path.unlink()
    problems = []
    assert [turn.text for turn in turns_of(third.path, problems)] == ["Use Postgres.", "Done."]
    assert "was not found" in problems[0].message


@pytest.mark.parametrize("form", ["unnumbered", "legacy", "paginated"])
def test_a_fork_repeats_its_parents_keys_and_another_thread_has_its_own(home, form):
    parent = CodexThread(home, "/work/shop", form)
    other = CodexThread(home, "/work/shop", form, START + datetime.timedelta(days=1))
    for thread in (parent, other):
        talk(thread, "Use Postgres.")
    fork = parent.fork()
    talk(fork, "Add an index.")
    keys, in_fork, in_other = ([turn.key for turn in turns_of(one.path)] for one in (parent, fork, other))
    assert in_fork[:-2] == keys
    assert not set(keys) & {*in_fork[-2:], *in_other}


def test_a_copied_turn_keeps_its_own_day(thread):
    talk(thread, "Use Postgres.")
    thread.wait(48 * 60)
    assert {turn.time.date() for turn in turns_of(thread.fork().path) if turn.role == "human"} == {START.date()}


def test_a_subagent_speaks_for_nobody_and_leaves_out_what_it_inherited(thread):
    talk(thread, "Use Postgres.")
    marks = {"subagent_history_start_ordinal": thread.ordinal + 1} if thread.form == "paginated" else {}
    agent = thread.fork(source=SPAWNED, **marks)
    talk(agent, "Review the change.")
    assert spoken(agent) == [("agent", "Review the change."), ("agent", "Done.")]


def test_a_compressed_thread_is_found_and_reads_the_same(thread):
    talk(thread, "Use Postgres.")
    expected, packed = turns_of(thread.path), thread.path.with_suffix(".jsonl.zst")
    packed.write_bytes(zstd.compress(thread.path.read_bytes()))
    thread.path.unlink()
    assert [chat.path for chat in find_chats(Project(["/work/shop"])).chats] == [str(packed)]
    assert turns_of(packed) == expected
