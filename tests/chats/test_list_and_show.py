"""`kb chats list` and `kb chats show`, and which conversations are a project's."""

import datetime
import json

import pytest

from kb.base.user_settings import settings_path
from tests.support.chats import START, ClaudeSession, CodexThread
from tests.support.repos import Repo


@pytest.fixture
def shop(tmp_path):
    return Repo.create(tmp_path / "shop")


@pytest.fixture(params=["claude-code", "codex"])
def chat_in(home, request):
    """Makes a conversation in a folder, each an hour after the last."""
    made = []

    def make(folder, prompt):
        start = START + datetime.timedelta(hours=len(made))
        if request.param == "codex":
            made.append(CodexThread(home, folder, start=start))
        else:
            made.append(ClaudeSession(home, folder, f"session-{len(made)}", start))
        made[-1].human(prompt)
        return made[-1]

    return make


def listed(repo, *arguments):
    return json.loads(repo.kb("chats", "list", "--json", *map(str, arguments)).out)


def titles(repo, *arguments):
    return [chat["title"] for chat in listed(repo, *arguments)["results"]]


def test_subfolders_and_worktrees_belong_and_a_sibling_with_a_similar_name_does_not(repo, tmp_path, chat_in):
    repo.git("worktree", "add", "--quiet", str(tmp_path / "feature"))
    (tmp_path / "link").symlink_to(repo.path)
    chat_in(repo.path, "top")
    chat_in(repo.path / "docs", "subfolder")
    chat_in(tmp_path / "feature", "worktree")
    chat_in(tmp_path / "link", "link")
    # Claude Code files this one together with the subfolder's.
    chat_in(f"{repo.path}-docs", "sibling")
    chat_in(tmp_path, "parent")
    chat_in(Repo.create(repo.path / "vendor").path, "another repository inside")
    assert titles(repo) == ["top", "subfolder", "worktree", "link"]


def test_a_session_belongs_where_it_went_down_or_was_moved_to_but_not_where_it_visited(shop, home, tmp_path):
    for name, start in (("down", tmp_path), ("visit", tmp_path / "other"), ("moved", tmp_path / "other")):
        session = ClaudeSession(home, start, name)
        session.human(name)
        session.cwd = str(shop.path)
        session.assistant("Here now.")
    session.append({"type": "relocated", "relocatedCwd": str(shop.path)})
    assert titles(shop) == ["down", "moved"]


def test_a_thread_from_a_removed_worktree_is_known_by_its_remote(shop, home, tmp_path):
    shop.git("remote", "add", "origin", "https://example.org/team/shop.git")
    for hour, name in enumerate(["shop", "shop-admin"]):
        git = {"repository_url": f"git@example.org:team/{name}"}
        CodexThread(home, tmp_path / "gone", start=START.replace(hour=hour), git=git).human(name)
    assert titles(shop) == ["shop"]


def test_the_tools_variables_move_their_stores(shop, home, tmp_path, chat_in, monkeypatch):
    chat_in(shop.path, "moved")
    for name, variable in ((".claude", "CLAUDE_CONFIG_DIR"), (".codex", "CODEX_HOME")):
        monkeypatch.setenv(variable, str(tmp_path / name))
        if (home / name).exists():
            (home / name).rename(tmp_path / name)
    assert titles(shop) == ["moved"]


def test_an_archived_thread_is_found(shop, home):
    thread = CodexThread(home, shop.path)
    thread.human("archived")
    (home / ".codex/archived_sessions").mkdir()
    thread.path.rename(home / ".codex/archived_sessions" / thread.path.name)
    assert titles(shop) == ["archived"]


def test_a_named_folder_gives_all_its_chats_and_one_in_the_settings_only_the_projects(shop, tmp_path, chat_in):
    saved = tmp_path / "saved"
    saved.mkdir()
    chat_in(shop.path, "ours").path.rename(saved / "one.jsonl")
    chat_in("/elsewhere", "theirs").path.rename(saved / "two.jsonl")
    assert titles(shop) == []
    assert titles(shop, saved) == ["ours", "theirs"]
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(f"chat_folders: [{saved}]\n")
    assert titles(shop) == ["ours"]


def test_with_nothing_found_the_places_are_listed(shop, home):
    result = shop.kb("chats", "list")
    assert not result.out
    assert str(home / ".claude/projects") in result.err
    assert str(home / ".codex/sessions") in result.err


def test_a_session_in_an_unknown_form_is_reported_and_one_that_never_began_is_not(shop, home):
    unknown = ClaudeSession(home, shop.path, "empty").path.with_name("future.jsonl")
    unknown.write_text('{"speaker": "person"}\n')
    found = listed(shop)
    assert found["results"] == []
    assert [(one["file"], "unsupported" in one["message"]) for one in found["problems"]] == [(str(unknown), True)]


def test_subagents_are_listed_on_request_and_do_not_blur_their_parents_id(shop, home):
    session = ClaudeSession(home, shop.path)
    session.human("Look around.")
    session.subagent("a1").user("Find the tests.")
    assert titles(shop) == ["Look around."]
    assert titles(shop, "--subagents") == ["Look around.", "Find the tests."]
    assert "1 conversation of sub-agents" in shop.kb("chats", "list").err
    assert "Look around." in shop.kb("chats", "show", session.id[:4]).out


def test_the_id_in_the_list_shows_the_conversation_and_the_store_is_left_as_it_was(shop, home, chat_in):
    log = chat_in(shop.path, "Which \x1b[2Jstore?")
    log.tool("Bash", {"command": "ls"}, "cart.py")
    log.asked("Pick one", ["Redis", "Postgres"], ["Postgres"])
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}

    row = shop.kb("chats", "list").out
    shown = shop.kb("chats", "show", row.split()[0]).out
    assert "… 1 tool call" in shown
    assert "[ ] Redis\n  [x] Postgres" in shown
    assert "cart.py" not in shown
    assert "\x1b" not in row + shown
    assert "> ls\n  cart.py" in shop.kb("chats", "show", "--all", log.id).out
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_a_file_is_shown_as_json_without_a_commit(shop, chat_in):
    log = chat_in("/elsewhere", "Use Postgres.")
    log.assistant("Done.")
    turns = json.loads(shop.kb("chats", "show", "--json", str(log.path)).out)["turns"]
    assert [(turn["role"], turn["text"]) for turn in turns][-2:] == [("human", "Use Postgres."), ("assistant", "Done.")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "does not exist"),
        ("", "is empty"),
        ("Dear diary\n", "unsupported"),
        ('{"type": "session_meta", "payload": {"id": "1"}}\n{"type": "new"}\n', "unsupported"),
    ],
)
def test_a_file_that_gives_nothing_is_an_error(shop, content, message):
    if content is not None:
        shop.write({"chat.jsonl": content})
    result = shop.kb("chats", "show", "--json", "chat.jsonl", status=2)
    assert message in result.err
    assert not result.out


def test_an_id_that_fits_several_or_none_is_an_error(shop, home):
    for name in ("abc1", "abc2"):
        ClaudeSession(home, shop.path, name).human(f"About {name}")
    assert "abc2  About abc2" in shop.kb("chats", "show", "abc", status=2).err
    assert "kb chats list" in shop.kb("chats", "show", "xyz", status=2).err
