import json
import sys

import pytest

from kb.sources.chats.archives import zstd
from kb.sources.chats.conversation import Option, Question
from kb.sources.chats.reading import open_chats, read_turns
from tests.support.editor_chats import (
    SESSION,
    cli_log,
    event,
    found_for,
    ids_found,
    push,
    request,
    said_in,
    session,
    snapshot,
    store_values,
    tool_events,
    turns_in,
    workspace,
    write,
    write_events,
    write_lines,
    write_session,
)


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "my shop" / "api").mkdir(parents=True)
    return tmp_path / "my shop"


@pytest.fixture
def user(home):
    return home / ".config" / "Code" / "User"


def tool(name, **fields):
    return {"kind": "toolInvocationSerialized", "toolId": name, **fields}


def prompt(text, **marks):
    return event("user.message", content=text, **marks)


def test_a_patched_session_counts_once_and_its_torn_line_waits_for_the_next_run(user, shop):
    sessions = workspace(user, shop) / "chatSessions"
    changes = [
        snapshot(),
        push(["requests"], request("Use Redis?")),
        push(["requests", 0, "response"], {"value": "Yes."}),
    ]
    log = write_lines(sessions / f"{SESSION}.jsonl", [*changes, push(["requests"], request("Do it"))])
    whole = log.read_bytes()
    log.write_bytes(whole[:-30])
    write_session(sessions / f"{SESSION}.json", request("Use Redis?"))

    found = found_for(shop)
    (chat,) = found.chats
    before = list(read_turns(chat, found.problems))
    assert [turn.text for turn in before] == ["Use Redis?", "Yes."]
    assert (chat.title, found.problems) == ("Use Redis?", [])

    log.write_bytes(whole)
    (grown,) = found_for(shop).chats
    *earlier, last = read_turns(grown, [])
    assert (earlier, last.text) == (before, "Do it")
    assert grown.version != chat.version


def test_a_log_sets_cuts_and_deletes(tmp_path):
    path = write_lines(
        tmp_path / "log.jsonl",
        [
            snapshot(request("Pick a store", "Draft", "More"), request("Use Redis", "Redis it is.")),
            push(["requests", 0, "response"], {"value": " two."}, i=1),
            {"kind": 1, "k": ["requests", 0, "response", 0, "value"], "v": "There are"},
            push(["requests"], request("Use Postgres", "Done.", shouldBeRemovedOnSend={"requestId": "x"}), i=1),
            {"kind": 3, "k": ["requests", 1, "shouldBeRemovedOnSend"]},
            push(["requests"], request("Never mind")),
            {"kind": 2, "k": ["requests"], "i": 2},
            {"kind": 1, "k": ["inputState", "inputText"], "v": "an unsent draft"},
            {"kind": 9, "k": ["requests"]},
            push(["requests", 10**30, "response"], {"value": "lost"}),
        ],
    )
    assert said_in(path) == [
        ("human", "Pick a store"),
        ("assistant", "There are two."),
        ("human", "Use Postgres"),
        ("assistant", "Done."),
    ]


def test_buttons_notices_and_undone_requests_are_not_typed(tmp_path):
    path = write_session(
        tmp_path / "chat.json",
        request("/fix the cache"),
        request("@agent Try Again", confirmation="Try Again"),
        request("The terminal has finished", isSystemInitiated=True),
        request("/compact"),
        request("Use Redis", "Done.", shouldBeRemovedOnSend={"requestId": "x"}),
    )
    assert [role for role, _ in said_in(path)] == ["human", "injected", "injected", "injected"]


def test_prose_is_joined_around_file_names_and_loses_the_fences_of_edits(tmp_path):
    name = {"kind": "inlineReference", "inlineReference": {"path": "/shop/cache.py"}}
    edit = ["\n```\n", {"kind": "textEditGroup", "edits": [[{"text": "x"}]]}, "\n```\n"]
    code = "```py\na\n```\n\n```py\nb\n```"
    thought = {"kind": "thinking", "value": "Hm."}
    path = write_session(tmp_path / "chat.json", request("Go", thought, "I changed ", name, " so.", *edit, code))
    assert said_in(path)[1] == ("assistant", f"I changed `cache.py` so.\n{code}")


def test_a_tool_names_its_server_or_its_command(tmp_path):
    served = tool(
        "mcp_kb_search",
        source={"type": "mcp", "label": "kb"},
        resultDetails={"input": '{"query": "cache"}', "output": [{"isText": True, "value": "Use Redis"}]},
    )
    shell = {"commandLine": {"original": "kb why a.py"}, "terminalCommandOutput": {"text": "ADR-1"}}
    path = write_session(tmp_path / "chat.json", request("Go", served, tool("run_in_terminal", toolSpecificData=shell)))
    assert [(turn.tool, turn.call, turn.text) for turn in turns_in(path)[1:]] == [
        ("mcp__kb__search", "cache", "Use Redis"),
        ("run_in_terminal", "kb why a.py", "ADR-1"),
    ]


@pytest.mark.parametrize(
    ("given", "text", "chosen"),
    [
        ({"selectedValue": "r"}, "Redis", ("Redis",)),
        ("p", "Postgres", ("Postgres",)),
        ({"selectedValues": ["r", "p"], "freeformValue": "for now"}, "Redis, Postgres\nfor now", ("Redis", "Postgres")),
        ({"freeformValue": "Neither"}, "Neither", ()),
    ],
)
def test_an_answered_question_keeps_its_options(tmp_path, given, text, chosen):
    options = [{"label": "Redis", "value": "r"}, {"label": "Postgres", "value": "p"}]
    asked = [{"id": name, "title": "Store", "message": "Which store?", "options": options} for name in ("q", "skipped")]
    carousel = {"kind": "questionCarousel", "questions": asked, "data": {"q": given}, "isUsed": True}
    unsent = carousel | {"isUsed": False}
    _, answer = turns_in(write_session(tmp_path / "chat.json", request("Go", carousel, unsent)))
    assert (answer.role, answer.text) == ("answer", text)
    offered = (Option("Redis"), Option("Postgres"))
    assert answer.question == Question(text="Which store?", topic="Store", options=offered, chosen=chosen)


@pytest.mark.parametrize(
    ("verdict", "roles"),
    [
        ({"rejected": False, "action": "Approve"}, ["plan"]),
        ({"rejected": True}, ["assistant"]),
        ({"rejected": False, "feedback": "Not Redis"}, ["assistant", "answer"]),
        (None, ["assistant"]),
    ],
)
def test_a_reviewed_plan_counts_only_when_approved(tmp_path, verdict, roles):
    review = {"kind": "planReview", "title": "Review", "content": "# Use Redis", "data": verdict}
    assert [role for role, _ in said_in(write_session(tmp_path / "chat.json", request("Go", review)))[1:]] == roles


def test_handing_a_plan_on_approves_it(tmp_path):
    go = request("Start implementation")
    planned = write_session(tmp_path / "a.json", request("Plan it", "Here:\n## Plan: Redis\nAdd it."), go)
    assert said_in(planned)[-1] == ("plan", "## Plan: Redis\nAdd it.")
    assert said_in(write_session(tmp_path / "b.json", request("Hello", "Hi."), go))[-1][0] == "human"


def test_a_file_a_log_an_export_and_the_database_give_the_same_keys(tmp_path):
    requests = [request("Use Redis", "Done.", tool("edit"), "Tested."), request("Thanks", "Done.")]
    paths = [
        write_session(tmp_path / "a.json", *requests),
        write_lines(tmp_path / "b.jsonl", [snapshot(), push(["requests"], *requests)]),
        write(tmp_path / "c.json", "\ufeff" + json.dumps({"requests": requests})),
        store_values(tmp_path / "state.vscdb", {"interactive.sessions": [session(*requests)]}),
    ]
    (keys,) = {tuple(turn.key for turn in turns_in(path)) for path in paths}
    assert len(set(keys)) == 6
    (chat,) = open_chats(paths[0])
    assert (chat.id, chat.title, f"{chat.started:%Y-%m-%d}") == (SESSION, "Caching", "2026-03-02")


@pytest.mark.parametrize(
    ("variable", "place"),
    [
        (None, ".config/Code - Insiders/User"),
        (None, "Library/Application Support/Code/User"),
        (None, "AppData/Roaming/VSCodium/User"),
        ("APPDATA", "moved/Code/User"),
        ("XDG_CONFIG_HOME", "moved/Code/User"),
        ("VSCODE_PORTABLE", "moved/user-data/User"),
    ],
)
def test_sessions_are_found_wherever_the_editor_keeps_them(home, shop, monkeypatch, variable, place):
    if variable:
        monkeypatch.setenv(variable, str(home / "moved"))
    write_session(workspace(home / place, shop) / "chatSessions" / "a.json", request("Hello"))
    assert ids_found(shop) == [SESSION]


def test_the_usual_place_of_this_system_is_listed_even_when_missing(home, shop, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert str(home / "Library/Application Support/Code/User/workspaceStorage") in found_for(shop).places


def test_only_the_projects_own_used_sessions_are_found(user, shop, tmp_path):
    for name, folder in {"top": shop, "sub": shop / "api", "sibling": tmp_path / "my shop 2"}.items():
        write_session(workspace(user, folder) / "chatSessions" / "a.json", request(name), id=name)
    write_lines(workspace(user, shop) / "chatSessions" / "unused.jsonl", [snapshot(id="unused")])
    store_values(workspace(user, shop) / "state.vscdb", {"interactive.sessions": [session(request("Hi"), id="old")]})
    roots = write(tmp_path / "all.code-workspace", '{"folders": [{"path": "my shop"}, // ours\n{"path": "x"},]}')
    for name, described in {
        "roots": {"workspace": roots.as_uri()},
        "remote": {"folder": f"vscode-remote://ssh-remote%2Bbox{shop}"},
        "wsl": {"folder": f"vscode-remote://wsl%2Bubuntu{shop}"},
    }.items():
        write(user / "workspaceStorage" / name / "workspace.json", json.dumps(described))
        write_session(user / "workspaceStorage" / name / "chatSessions" / "a.json", request(name), id=name)
    for name, fields in {"windowless": {"workingDirectory": shop.as_uri()}, "nowhere": {}}.items():
        state = fields | session(request(name), id=name)
        write_lines(user / "globalStorage/emptyWindowChatSessions" / f"{name}.jsonl", [{"kind": 0, "v": state}])
    assert ids_found(shop) == ["old", "roots", "sub", "top", "windowless", "wsl"]


def test_a_session_in_an_unknown_form_is_reported(user, shop):
    path = write(workspace(user, shop) / "chatSessions" / "a.jsonl", '{"op": "begin"}\n')
    (problem,) = found_for(shop).problems
    assert problem.file == str(path)
    assert "unsupported" in problem.message


def test_the_extensions_log_stands_in_only_for_a_missing_session(user, shop):
    storage = workspace(user, shop)
    write_session(storage / "chatSessions" / "a.json", request("Hello"), id="both")
    for name in ("both", "logged"):
        write_events(storage / "GitHub.copilot-chat" / "transcripts" / f"{name}.jsonl", prompt("Hello"), id=name)
    layouts = {chat.id: chat.layout for chat in found_for(shop).chats}
    assert layouts == {"both": "copilot-chat-file", "logged": "copilot-events"}


def test_cli_logs_are_found_by_their_working_directory(home, shop, tmp_path, monkeypatch):
    state, hello = home / "moved" / "session-state", prompt("Hello")
    monkeypatch.setenv("COPILOT_HOME", str(state.parent))
    write_events(state / "sub" / "events.jsonl", hello, cwd=shop / "api", id="sub")
    write_events(state / "sibling" / "events.jsonl", hello, cwd=tmp_path / "my shop 2", id="sibling")
    write_events(state / "unused" / "events.jsonl", event("session.shutdown"), cwd=shop, id="unused")
    write_events(state / "described" / "events.jsonl", hello, id="described")
    write(state / "described" / "workspace.yaml", f"cwd: {shop}\n")
    trusted = event("session.info", message=f"Folder {shop} has been added to trusted folders.")
    write_events(state / "flat.jsonl", trusted, hello, id="flat")
    assert ids_found(shop) == ["described", "flat", "sub"]


def test_events_tell_the_person_from_the_program_and_from_agents(home, shop):
    path = cli_log(
        home,
        shop,
        event("system.message", content="You are an assistant."),
        prompt("Add a cache", transformedContent="<now/> Add a cache"),
        prompt("How to write PDFs", source="skill-pdf"),
        prompt("<skill-context>PDFs</skill-context>"),
        prompt("Go on", isAutopilotContinuation=True),
        event("user.message", agent="a1", content="Look around"),
        event("assistant.message", agent="a1", content="I saw Redis."),
        event("assistant.message", toolRequests=[{"name": "runSubagent", "arguments": '{"prompt": "Count"}'}]),
        prompt("Count"),
        event("abort"),
        event("some.future_event", content="?"),
        event("session.compaction_complete", summaryContent="So far"),
        event("assistant.message", content="Added."),
    )
    roles = "injected human injected injected injected agent agent agent tool injected assistant"
    assert " ".join(role for role, _ in said_in(path)) == roles
    assert said_in(path)[1] == ("human", "Add a cache")


def test_events_give_tools_answers_and_the_plan_as_it_was_approved(home, shop):
    asked = {"question": "Which store?", "choices": ["Redis", "Postgres"]}
    plan = str(home / ".copilot" / "session-state" / SESSION / "plan.md")
    path = cli_log(
        home,
        shop,
        *tool_events("kb-search", {"query": "cache"}, "ADR-1", mcpServerName="kb", mcpToolName="search"),
        *tool_events("ask_user", asked, "User selected: Redis"),
        *tool_events("ask_user", asked, "User responded: Neither"),
        *tool_events("ask_user", asked, "The user is not available to respond."),
        *tool_events("create", {"path": plan, "file_text": "# Use Redis"}, "Created"),
        *tool_events("exit_plan_mode", {"summary": "A cache"}, "Plan not approved."),
        *tool_events("edit", {"path": plan, "old_str": "Redis", "new_str": "Postgres"}, "Edited"),
        *tool_events("exit_plan_mode", {"summary": "A cache"}, "Plan approved! Exited plan mode."),
    )
    served, picked, typed, unanswered, _, refused, _, approved = turns_in(path)
    assert (served.tool, served.call, served.text) == ("mcp__kb__search", "cache", "ADR-1")
    assert (picked.role, picked.question.text, picked.question.chosen) == ("answer", "Which store?", ("Redis",))
    assert (typed.text, typed.question.chosen, unanswered.role) == ("Neither", (), "tool")
    assert (refused.role, approved.role, approved.text) == ("assistant", "plan", "# Use Postgres")


def test_a_copied_session_keeps_the_keys_of_its_events(home, shop):
    original = turns_in(cli_log(home, shop, prompt("Hello"), id="a"))
    copied = turns_in(cli_log(home, shop, prompt("Hello"), prompt("Hello"), id="b"))
    assert original[0].key == copied[0].key != copied[1].key


def test_a_damaged_compressed_session_is_reported_and_hides_no_other(user, shop):
    sessions = workspace(user, shop) / "chatSessions"
    whole = write_session(sessions / f"{SESSION}.json", request("Use Redis?"))
    damaged = sessions / "0.json"
    damaged.write_bytes(zstd.compress(whole.read_bytes())[:20])

    found = found_for(shop)

    assert [chat.path for chat in found.chats] == [str(whole)]
    assert [(one.file, "cut off" in one.message) for one in found.problems] == [(str(damaged), True)]
