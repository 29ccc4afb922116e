"""What is read from a Claude Code session."""

import pytest

from kb.sources.chats.conversation import Option
from kb.sources.chats.reading import open_chats
from tests.support.chats import ClaudeSession, said, turns_of

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


@pytest.fixture
def session(home):
    return ClaudeSession(home, "/work/shop")


def typed(session):
    return [text for role, text in said(session.path) if role == "human"]


@pytest.mark.parametrize(
    ("content", "marks"),
    [
        ("Always use tabs.", {"isMeta": True}),
        ("We chose Redis.", {"isCompactSummary": True}),
        ("The build is done.", {"origin": {"kind": "task-notification"}}),
        ("Carry on.", {"promptSource": "system"}),
        ("<local-command-stdout>Goodbye!</local-command-stdout>", {}),
        ("<bash-input>git pull</bash-input>", {}),
        ("<task-notification>\n<id>1</id></task-notification>", {}),
        ("<system-reminder>Be brief.</system-reminder>", {}),
        ("[Request interrupted by user for tool use]", {}),
        ("Operation stopped by hook: another session is active", {}),
        ("<command-name>/clear</command-name>\n<command-args></command-args>", {}),
    ],
)
def test_what_the_program_files_under_the_user_is_not_typed(session, content, marks):
    session.user(content, **marks)
    assert [turn.role for turn in turns_of(session.path)] == ["injected"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<ide_opened_file>a.py</ide_opened_file>\n<system-reminder>x</system-reminder> Use Redis.", "Use Redis."),
        ("Use Redis.\n<system-reminder>Be brief.</system-reminder>", "Use Redis."),
        (
            [{"type": "text", "text": "<ide_selection>x</ide_selection>"}, {"type": "text", "text": "Drop it."}],
            "Drop it.",
        ),
        ([{"type": "image"}, {"type": "text", "text": "Like this."}], "Like this."),
        (
            "<command-message>x</command-message><command-name>/fix</command-name><command-args>it</command-args>",
            "/fix it",
        ),
        ("<div>is this valid?</div>", "<div>is this valid?</div>"),
        ("Why is <system-reminder> in the log?", "Why is <system-reminder> in the log?"),
    ],
)
def test_typed_text_is_taken_out_of_its_wrappers(session, content, expected):
    session.user(content)
    assert typed(session) == [expected]


def test_a_prompt_typed_while_the_agent_works_counts_once_and_a_queued_notice_not_at_all(session):
    session.human("Update Go.")
    session.queued("And the linter.")
    session.queued("The build is done.", mode="task-notification")
    assert typed(session) == ["Update Go.", "And the linter."]


def test_a_rewind_from_redis_to_postgres_leaves_postgres_and_a_fork_repeats_its_keys(session):
    session.human("Where do sessions go?")
    session.assistant("Redis or Postgres?")
    redis = session.human("Use Redis.")
    session.asked("Which client?", ["redis-py", "valkey"], "valkey")
    session.assistant("Redis it is.")
    session.rewind(redis)
    session.human("Use Postgres.")
    session.assistant("Postgres it is.")
    fork = session.fork("f0")
    fork.human("Add an index.")

    turns = turns_of(session.path)
    assert [turn.text for turn in turns][2:] == ["Use Postgres.", "Postgres it is."]
    *repeated, new = turns_of(fork.path)
    assert repeated == turns
    assert new.key not in {turn.key for turn in turns}


def test_a_rewind_to_the_first_prompt_undoes_everything(session):
    first = session.human("Use Redis.")
    session.assistant("Done.")
    session.rewind(first)
    session.human("Use Postgres.")
    assert said(session.path) == [("human", "Use Postgres.")]


def test_history_is_kept_across_a_compaction_and_a_parent_that_is_missing(session):
    session.human("One.")
    session.compact("The user said one.")
    session.human("Two.")
    session.leaf = "never-written"
    session.human("Three.")
    assert typed(session) == ["One.", "Two.", "Three."]


def test_a_compaction_of_a_part_undoes_nothing(session):
    start = session.assistant("Hello.")
    session.human("One.")
    details = {"messagesSummarized": 1}
    session.line(
        "system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=start, compactMetadata=details
    )
    session.human("Two.")
    assert typed(session) == ["One.", "Two."]


@pytest.mark.parametrize("swapped", [1, 3], ids=["reply before its prompt", "result before its call"])
def test_lines_that_were_written_out_of_order_lose_nothing(session, swapped):
    session.human("Look.")
    session.assistant("Looking.")
    session.tool("mcp__kb__search", {"query": "cache"}, "Use Redis.")
    session.human("Thanks.")
    expected = set(turns_of(session.path))
    lines = session.path.read_text().splitlines(keepends=True)
    lines.insert(swapped, lines.pop(swapped + 1))
    session.path.write_text("".join(lines))
    assert set(turns_of(session.path)) == expected


def test_parallel_calls_each_keep_their_tool_command_and_result(session):
    session.human("Look.")
    first = session.call("Bash", {"description": "Ask", "command": "kb why src"})
    branch = session.leaf
    second = session.call("mcp__kb__search", {"query": "cache"})
    session.result(second, [{"type": "text", "text": "two"}])
    session.result(first, "one", parentUuid=branch)
    session.assistant("Done.")
    assert {(turn.tool, turn.call, turn.text) for turn in turns_of(session.path) if turn.role == "tool"} == {
        ("Bash", "kb why src", "one"),
        ("mcp__kb__search", "cache", "two"),
    }


def test_a_line_that_is_written_twice_counts_once(session):
    session.human("One.")
    session.append(session.records()[-1])
    assert typed(session) == ["One."]


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [("Redis", ("Redis",)), (["Redis", "Files, on disk"], ("Redis", "Files, on disk")), ("Not Redis, please", ())],
)
def test_an_answer_comes_with_its_question(session, answer, chosen):
    session.asked("Which store?", {"Redis": "Fast.", "Files, on disk": "Simple."}, answer, topic="Store")
    (turn,) = turns_of(session.path)
    assert (turn.role, turn.text) == ("answer", ", ".join(chosen) or answer)
    assert (turn.question.text, turn.question.topic, turn.question.chosen) == ("Which store?", "Store", chosen)
    assert turn.question.options[0] == Option("Redis", "Fast.")


def test_answers_are_read_from_the_result_where_the_details_are_missing(session):
    call = session.call("AskUserQuestion", {"questions": [{"question": "Store?"}, {"question": "Port?"}]})
    session.result(call, 'User has answered your questions: "Store?"="the "fast" one", "Port?"="80". You can go on.')
    assert said(session.path) == [("answer", 'the "fast" one'), ("answer", "80")]


def test_a_question_that_timed_out_has_no_answer(session):
    call = session.call("AskUserQuestion", {"questions": [{"question": "Store?"}]})
    session.result(call, "No response after 60s.", {"answers": {}})
    assert said(session.path) == [("tool", "No response after 60s.")]


def test_only_an_approved_plan_is_a_plan(session):
    session.plan("# Redis", approved=False)
    session.plan("# Postgres")
    session.call("ExitPlanMode", {"plan": "# Files"})
    assert [turn for turn in said(session.path) if turn[0] != "tool"] == [
        ("assistant", "# Redis"),
        ("plan", "# Postgres"),
        ("assistant", "# Files"),
    ]


@pytest.mark.parametrize("marks", [{}, {"planContent": "# Postgres"}])
def test_a_plan_that_opens_a_new_session_was_approved_and_not_typed(session, marks):
    closing = "If you need specific details from before exiting plan mode, read the transcript."
    session.user(f"Implement the following plan:\n\n# Postgres\n\n{closing}", **marks)
    assert said(session.path) == [("plan", "# Postgres")]


def test_the_reason_for_refusing_a_call_is_the_persons(session):
    session.result(session.call("Edit", {"file_path": "a.py"}), REFUSED + "Keep the old name.", is_error=True)
    session.result(session.call("AskUserQuestion", {}), REFUSED + "The user wants to clarify.", is_error=True)
    session.tool("Bash", {"command": "cat log"}, REFUSED + "Use Redis.")
    answers = [(turn.tool, turn.text) for turn in turns_of(session.path) if turn.role == "answer"]
    assert answers == [("Edit", "Keep the old name.")]


def test_a_subagent_speaks_for_nobody_in_its_own_file_or_inline(session):
    session.human("Look around.")
    agent = session.subagent("a1")
    agent.user("Use Redis.")
    agent.assistant("Done.")
    session.user("Find the tests.", isSidechain=True, parentUuid=None)
    assert said(agent.path) == [("agent", "Use Redis."), ("agent", "Done.")]
    assert said(session.path) == [("human", "Look around."), ("agent", "Find the tests.")]
    assert [open_chats(log.path)[0].is_subagent for log in (session, agent)] == [False, True]


def test_a_subagent_is_known_by_its_folder_and_a_session_that_opens_with_one_is_none(session):
    agent = session.subagent("a1")
    agent.user("Use Redis.", isSidechain=False)
    session.user("Warmup", isSidechain=True)
    session.human("Use Postgres.")
    assert said(agent.path) == [("agent", "Use Redis.")]
    assert said(session.path) == [("agent", "Warmup"), ("human", "Use Postgres.")]


def test_a_message_that_the_program_made_up_is_not_the_assistants(session):
    session.line("assistant", message={"model": "<synthetic>", "content": [{"type": "text", "text": "API Error"}]})
    assert said(session.path) == [("injected", "API Error")]


def test_the_title_is_the_persons_own_or_the_tools_or_the_first_prompt(session):
    for _ in range(60):
        session.append({"type": "file-history-snapshot"})
    session.human("Speed up\nthe cart")
    titles = [open_chats(session.path)[0].title]
    for record in ({"type": "ai-title", "aiTitle": "Cart speed"}, {"type": "custom-title", "customTitle": "Mine"}):
        session.append(record)
        titles.append(open_chats(session.path)[0].title)
    assert titles == ["Speed up the cart", "Cart speed", "Mine"]
