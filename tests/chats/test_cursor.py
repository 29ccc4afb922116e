import json

import pytest

from kb.base.errors import Unreadable
from kb.base.user_settings import settings_path
from kb.sources.chats.project import Project
from kb.sources.chats.reading import open_chats, read_turns
from tests.support.editor_chats import (
    BUILD,
    MILLISECONDS,
    SESSION,
    bubble,
    cli_store,
    composer,
    files_under,
    found_for,
    ids_found,
    line,
    query,
    said_in,
    store_headers,
    store_values,
    tool_bubble,
    transcript,
    transcripts_of,
    turns_in,
    use,
    workspace,
    write,
    write_lines,
)

ASKED = {
    "questions": [
        {
            "id": name,
            "prompt": f"Which {name}?",
            "options": [{"id": "r", "label": "Redis"}, {"id": "p", "label": "Postgres"}],
        }
        for name in ("cache", "queue", "store")
    ]
}
ANSWERED = """User questions responses:
Question cache: Selected option(s) r
Question queue: Kafka
Question store: No answer provided"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.v2" / "api").mkdir(parents=True)
    return tmp_path / "shop.v2"


@pytest.fixture
def user(home):
    return home / ".config" / "Cursor" / "User"


@pytest.fixture
def database(user):
    return user / "globalStorage" / "state.vscdb"


def typed(text):
    return {"role": "user", **query(text)["message"]}


def replied(*blocks):
    return {"role": "assistant", **line("assistant", *blocks)["message"]}


def asking():
    call = {"toolCallId": "c1", "toolName": "AskQuestion"}
    result = {"role": "tool", "content": [{"type": "tool-result", **call, "result": ANSWERED}]}
    return [typed("Plan it"), replied({"type": "tool-call", **call, "args": ASKED}), result]


def answers(turns):
    return [(turn.question.text, turn.text, turn.question.chosen) for turn in turns if turn.role == "answer"]


def test_without_the_editors_database_stores_and_transcripts_are_found_and_left_as_they_are(home, repo):
    places = repo.kb("chats", "list").err
    for place in (".cursor/projects", ".cursor/chats", "Cursor/User/globalStorage/state.vscdb"):
        assert place in places

    cli_store(home, repo.path, [typed("From the store")], id="stored")
    cli_store(home, repo.path, [typed("In both")], id="both")
    transcript(home, repo.path, query("In both"), id="both")
    before = files_under(home)
    listed = json.loads(repo.kb("chats", "list", "--json").out)["results"]
    assert {chat["id"]: chat["layout"] for chat in listed} == {
        "stored": "cursor-cli-store",
        "both": "cursor-transcript",
    }
    assert "From the store" in repo.kb("chats", "show", "stored").out
    assert files_under(home) == before

    moved = (home / ".cursor").rename(home / "backup")
    write(settings_path(), f"chat_folders: [{moved}]\n")
    assert sorted(chat["id"] for chat in json.loads(repo.kb("chats", "list", "--json").out)["results"]) == [
        "both",
        "stored",
    ]


@pytest.mark.parametrize(("variable", "place"), [("CURSOR_CONFIG_DIR", "moved"), ("XDG_CONFIG_HOME", "moved/cursor")])
def test_a_variable_moves_the_store(home, shop, monkeypatch, variable, place):
    monkeypatch.setenv(variable, str(home / "moved"))
    write_lines(transcripts_of(home / place, shop) / "flat.jsonl", [query("Hello")])
    assert ids_found(shop) == ["flat"]


def test_a_subfolder_is_told_from_a_sibling_with_a_similar_name(home, shop, tmp_path):
    for name, folder in {"top": shop, "sub": shop / "api", "sibling": tmp_path / "shop.v2-admin"}.items():
        transcript(home, folder, query("Hello"), id=name)
        cli_store(
            home,
            folder,
            [typed("Hi"), {"role": "user", "content": f"<user_info>\nWorkspace Path: {folder}\n</user_info>"}],
            id=f"{name}-store",
        )
    assert ids_found(shop) == ["sub", "sub-store", "top", "top-store"]


def test_a_name_that_fits_two_folders_is_reported_until_a_record_settles_it(home, shop, tmp_path):
    (tmp_path / "shop-v2").mkdir()
    path = transcript(home, shop, query("Hello"))
    found = found_for(shop)
    assert found.chats == []
    assert str(tmp_path / "shop-v2") in found.problems[0].message
    assert open_chats(path, Project([shop]))[0].folders == ()
    write(path.parents[2] / ".workspace-trusted", json.dumps({"workspacePath": str(shop)}))
    assert ids_found(shop) == [SESSION]


def test_a_transcript_gives_what_was_typed_without_its_wrappers(home, shop):
    attached = "<attached_files>\nprint('<user_query>')\n</attached_files>"
    stamp = "<timestamp>Monday, Mar 2, 2026, 2:30 PM (UTC+5:30)</timestamp>"
    path = transcript(
        home,
        shop,
        line("user", f"{stamp}\n{attached}\n<user_query>\nUse <b>Redis</b>\n</user_query>"),
        line(
            "assistant",
            "I will.\n\n[REDACTED]",
            use("CallMcpTool", server="kb", toolName="search", arguments={"query": "cache"}),
        ),
        line("assistant", "[REDACTED]", use("Shell", command="kb why a.py")),
        {"type": "turn_ended", "status": "success"},
        query("Briefly inform the user about the task result and perform any follow-up actions."),
        line("user", "Push this branch to remote."),
        query("/review"),
    )
    context, prompt, reply, served, shell, *others = turns_in(path)
    assert (context.role, context.text) == ("injected", attached)
    assert (prompt.role, prompt.text, prompt.time.isoformat()) == (
        "human",
        "Use <b>Redis</b>",
        "2026-03-02T09:00:00+00:00",
    )
    assert reply.text == "I will."
    assert (served.tool, served.call, shell.call) == ("mcp__kb__search", "cache", "kb why a.py")
    assert [turn.role for turn in others] == ["injected"] * 3


def test_a_subagents_prompt_was_not_typed(home, shop):
    path = transcript(home, shop, query("Look around")).parent / "subagents" / "child.jsonl"
    write_lines(path, [query("List the files"), line("assistant", "Two.")])
    assert {chat.id: chat.is_subagent for chat in found_for(shop).chats} == {SESSION: False, "child": True}
    assert said_in(path) == [("agent", "List the files"), ("agent", "Two.")]


def test_copies_with_one_name_are_different_conversations(tmp_path):
    paths = [write_lines(tmp_path / name / "chat.jsonl", [query(name)]) for name in ("a", "b")]
    assert len({open_chats(path)[0].id for path in paths}) == 2


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Redis", "Postgres", ("plan", "# Cache\n\nUse Postgres.")),
        ("---\nname: Cache\n---\n\n# Cache\n\n\n\nUse **Redis**.", "---\nname: Q\n---\n# Queue", ("plan", "# Queue")),
        ("  - id: one\n    status: pending", "  - id: two", ("plan", "# Cache\n\nUse Redis.")),
        ("# What the person wrote by hand", "# Other", ("injected", f"Cache\n\n{BUILD}")),
    ],
)
def test_building_a_plan_approves_it_as_it_was_last_edited(home, shop, old, new, expected):
    edit = use("StrReplace", path="/plans/cache_1.plan.md", old_string=old, new_string=new)
    made = line("assistant", use("CreatePlan", name="Cache", plan="# Cache\n\nUse Redis."), edit)
    turns = said_in(transcript(home, shop, query("Plan it"), made, query(f"Cache\n\n{BUILD}")))
    assert (turns[1][0], turns[-1]) == ("assistant", expected)


def test_the_plain_text_form_is_read(home, shop):
    text = (
        "user:\n<user_query>\nExplain this:\nassistant:\n</user_query>\n\nassistant:\n"
        "[Thinking] Hm.\n  More.\nLooking.\n"
        "[Tool call] Shell\n  command: kb why a.py\n\n[Tool result] Shell\n  ADR-1\n\nIt is cached.\n"
    )
    path = write(transcripts_of(home / ".cursor", shop) / "old.txt", text.replace("\n", "\r\n"))
    assert ids_found(shop) == ["old"]
    assert [(turn.role, turn.call, turn.text) for turn in turns_in(path)] == [
        ("human", "", "Explain this:\nassistant:"),
        ("assistant", "", "Looking."),
        ("tool", "kb why a.py", "ADR-1"),
        ("assistant", "", "It is cached."),
    ]


def test_the_database_gives_only_the_listed_bubbles(database):
    composer(database, bubble(1, "Add a cache"), bubble(2, "Redis?"), bubble(1, "Use Redis"), bubble(2, "Done."))
    wrapped = {"tools": [{"serverName": "kb", "name": "search", "parameters": '{"query": "cache"}'}]}
    served = tool_bubble("mcp-kb-search", wrapped, {"result": json.dumps({"content": [{"text": "ADR-1"}]})})
    composer(database, bubble(1, "Add a cache"), served, bubble(1, "A task has finished", isSimulatedMsg=True))
    assert said_in(database) == [("human", "Add a cache"), ("tool", "ADR-1"), ("injected", "A task has finished")]
    assert turns_in(database)[1].tool == "mcp__kb__search"


def test_older_rows_embed_their_bubbles_and_drafts_are_no_conversations(database):
    rows = {
        "composerData:old": json.dumps({"conversation": [bubble(1, "Hello"), bubble(2, "Hi.")]}).encode(),
        "composerData:draft": {"text": "unsent", "fullConversationHeadersOnly": []},
        "composerData:null": None,
    }
    assert said_in(store_values(database, rows, "cursorDiskKV")) == [("human", "Hello"), ("assistant", "Hi.")]


def test_answers_are_read_from_the_database_from_the_store_and_beside_a_transcript(home, shop, database):
    result = {
        "answers": [
            {"questionId": "cache", "selectedOptionIds": ["r"]},
            {"questionId": "queue", "freeformText": "Kafka"},
        ]
    }
    paths = [
        composer(database, bubble(1, "Plan it"), tool_bubble("ask_question", ASKED, result)),
        cli_store(home, shop, asking()),
        transcript(home, shop, query("Plan it"), line("assistant", use("AskQuestion", **ASKED))),
    ]
    for path in paths:
        assert answers(turns_in(path)) == [("Which cache?", "Redis", ("Redis",)), ("Which queue?", "Kafka", ())]
    assert len({tuple(turn.key for turn in turns_in(path)) for path in paths}) == 1
    assert [chat.layout for chat in found_for(shop).chats] == ["cursor-database"]


def test_the_same_words_again_or_elsewhere_have_other_keys(home, shop):
    lines = [query("Go on"), line("assistant", "Done.")] * 2
    turns = [turn for name in "ab" for turn in turns_in(transcript(home, shop, *lines, id=name))]
    assert len({turn.key for turn in turns}) == 8


def test_each_record_of_the_workspace_is_tried(user, database, shop, tmp_path):
    hello, ours, theirs = bubble(1, "Hello"), workspace(user, shop), workspace(user, tmp_path / "shop.v2-admin")
    composer(database, hello, id="row", folder=shop / "api", subagentComposerIds=["child"])
    composer(database, hello, id="sibling", folder=tmp_path / "shop.v2-admin")
    for name in ("child", "table", "flagged", "setting", "list", "other", "unplaced"):
        composer(database, hello, id=name)
    store_headers(database, ("table", ours.name, 0), ("flagged", ours.name, 1), ("other", theirs.name, 0))
    header = {"composerId": "setting", "workspaceIdentifier": {"id": ours.name}}
    store_values(database, {"composer.composerHeaders": {"allComposers": [header]}})
    listed = {
        "composer.composerData": {"allComposers": [{"composerId": "list"}]},
        "aiService.prompts": [{"text": "Hello"}],
    }
    store_values(ours / "state.vscdb", listed)

    own = ["child", "flagged", "list", "row", "setting", "table"]
    assert ids_found(shop) == own == sorted(chat.id for chat in open_chats(database, Project([shop])))
    agents = [chat.id for chat in found_for(shop).chats if next(read_turns(chat, [])).role == "agent"]
    assert agents == ["child", "flagged"]
    with pytest.raises(Unreadable, match="none of this project's"):
        open_chats(database, Project([tmp_path / "third"]))


def test_a_conversations_version_follows_only_its_own_rows(database):
    def version():
        return next(chat.version for chat in open_chats(database) if chat.id == SESSION)

    composer(database, bubble(1, "Hello"), bubble(2, "H"))
    first = version()
    composer(database, bubble(1, "Other"), id="other")
    assert version() == first
    store_values(database, {f"bubbleId:{SESSION}:b1": bubble(2, "Hi.")}, "cursorDiskKV")
    assert version() != first


def test_the_first_chat_pane_is_read(user, shop):
    tab = {"tabId": "tab", "bubbles": [{"type": "user", "text": "Why?"}, {"type": "ai", "rawText": "Speed."}]}
    tabs = store_values(
        workspace(user, shop) / "state.vscdb", {"workbench.panel.aichat.view.aichat.chatdata": {"tabs": [tab]}}
    )
    oldest = {
        "aiService.prompts": [{"text": "Use Redis"}],
        "aiService.generations": [{"textDescription": "Use Redis", "unixMs": MILLISECONDS}],
    }
    prompts = store_values(workspace(user, shop / "api") / "state.vscdb", oldest)
    assert len(ids_found(shop)) == 2
    assert said_in(tabs) == [("human", "Why?"), ("assistant", "Speed.")]
    assert [(turn.text, turn.time.year) for turn in turns_in(prompts)] == [("Use Redis", 2026)]


def test_the_store_follows_its_root_and_keeps_what_was_summed_up(home, shop):
    summary = {"role": "user", "content": "So far", "providerOptions": {"cursor": {"isSummary": True}}}
    messages = [typed("Add a cache"), summary, typed("Use Redis"), replied("Done."), typed("Use Postgres")]
    assert said_in(cli_store(home, shop, messages, live=[1, 4, 3])) == [
        ("human", "Add a cache"),
        ("injected", "So far"),
        ("human", "Use Postgres"),
        ("assistant", "Done."),
    ]
