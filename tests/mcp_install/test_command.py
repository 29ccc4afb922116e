import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mcp_install.settings import PROJECT_FILES, USER_FILES, install, names_in, servers, states
from tests.support.repos import Repo

IN_WORKSPACE = {"type": "stdio", "command": "kb", "args": ["-C", "${workspaceFolder}", "mcp"]}
ENTRIES = {
    "claude": {"type": "stdio", "command": "kb", "args": ["mcp"]},
    "cursor": IN_WORKSPACE,
    "codex": {"command": "kb", "args": ["mcp"]},
    "vscode": IN_WORKSPACE,
}


@pytest.mark.parametrize(("client", "file"), PROJECT_FILES.items())
def test_the_entry_is_added_once_at_the_top_of_the_project_and_goes_without_a_trace(project, client, file):
    (project.path / "src").mkdir()
    assert states(Repo(project.path / "src"), client) == {client: "added"}
    assert servers(client, project.read(file)) == {"kb": ENTRIES[client]}
    written = (project.path / file).stat()
    assert states(project, client) == {client: "unchanged"}
    assert (project.path / file).stat().st_ino == written.st_ino
    assert states(project, client, "--remove") == {client: "removed"}
    assert states(project, client, "--remove") == {client: "absent"}
    assert names_in(project.path) == [".git", "src"]


@pytest.mark.parametrize(("client", "file"), USER_FILES.items())
def test_the_users_entry_has_a_full_path_and_needs_no_repository(home, client, file):
    install(Repo(home), client, "--user")
    program = Path(servers(client, (home / file).read_text())["kb"]["command"])
    assert program.is_absolute() and os.access(program, os.X_OK)
    assert (home / file).stat().st_mode & 0o777 == 0o600
    assert states(Repo(home), "--user") == {client: "unchanged"}


@pytest.mark.parametrize(
    ("client", "variable", "file"),
    [("claude", "CLAUDE_CONFIG_DIR", ".claude.json"), ("codex", "CODEX_HOME", "config.toml")],
)
def test_a_client_that_was_moved_is_followed(home, monkeypatch, client, variable, file):
    monkeypatch.setenv(variable, str(home / "moved"))
    install(Repo(home), client, "--user")
    assert "kb" in servers(client, (home / "moved" / file).read_text())
    assert not (home / USER_FILES[client]).exists()


@pytest.mark.parametrize(("client", "file"), PROJECT_FILES.items())
def test_proposing_is_allowed_only_while_it_is_asked_for(project, client, file):
    install(project, client)
    before = project.read(file)
    assert states(project, client, "--allow-propose") == {client: "updated"}
    assert servers(client, project.read(file))["kb"]["args"][-2:] == ["mcp", "--allow-propose"]
    install(project, client)
    assert project.read(file) == before


@pytest.mark.parametrize("client", PROJECT_FILES)
def test_printing_writes_nothing_and_needs_no_repository(home, client):
    printed = install(Repo(home), client, "--print")
    assert servers(client, printed.out) == {"kb": ENTRIES[client]}
    assert PROJECT_FILES[client] in printed.err
    assert states(Repo(home), client, "--print", "--user") == {client: "printed"}
    assert names_in(home) == [".gitconfig"]


def test_without_a_name_the_clients_that_the_project_uses_are_set_up(project):
    assert "kb mcp install claude|cursor" in install(project, status=2).err
    project.write({"CLAUDE.md": "", ".vscode/settings.json": "{}"})
    assert states(project) == {"claude": "added", "vscode": "added"}


def test_from_the_knowledge_worktree_the_entry_goes_to_the_code(approved):
    install(approved.knowledge, "claude")
    assert approved.git("status", "--short") == "?? .mcp.json"
    assert approved.knowledge.git("status", "--short") == ""


def test_a_bare_repository_has_no_place_for_the_entry(tmp_path):
    assert "--user" in install(Repo.create(tmp_path / "bare", "--bare"), "claude", status=2).err


@pytest.mark.parametrize(
    ("present", "expected"),
    [
        ("uv run kb mcp", "uv run kb mcp"),
        ("uvx --from kb-knowledge kb mcp", "uvx --from kb-knowledge kb mcp"),
        (".venv/bin/kb mcp", ".venv/bin/kb mcp"),
        ("kb -C ../platform mcp", "kb -C ../platform mcp"),
        ("/opt/old/bin/kb mcp", "kb -C ${workspaceFolder} mcp"),
        ("C:\\Tools\\kb.exe mcp", "kb -C ${workspaceFolder} mcp"),
    ],
)
def test_a_persons_launcher_and_keys_stay_but_a_machines_path_goes(project, present, expected):
    program, *arguments = present.split()
    entry = {"command": program, "args": arguments, "env": {"A": "1"}}
    project.write({".cursor/mcp.json": json.dumps({"mcpServers": {"kb": entry}})})
    install(project, "cursor", "--allow-propose")
    entry = servers("cursor", project.read(".cursor/mcp.json"))["kb"]
    assert [entry["command"], *entry["args"]] == [*expected.split(), "--allow-propose"]
    assert entry["env"] == {"A": "1"}


def test_the_users_entry_follows_kb_to_a_new_place(home):
    Repo(home).write({".codex/config.toml": '[mcp_servers.kb]\ncommand = "/gone/kb" # mine\nargs = ["mcp"]\n'})
    assert states(Repo(home), "codex", "--user") == {"codex": "updated"}
    text = (home / ".codex/config.toml").read_text()
    assert Path(servers("codex", text)["kb"]["command"]).exists()
    assert " # mine\n" in text


@pytest.mark.parametrize(
    "other", [{"url": "https://kb.example.org"}, {"command": "npx", "args": ["kb", "serve"]}, None]
)
def test_another_server_of_the_same_name_is_neither_replaced_nor_removed(project, other):
    project.write({".mcp.json": json.dumps({"mcpServers": {"kb": other}})})
    assert "--name" in install(project, "claude", status=2).err
    install(project, "claude", "--remove", status=2)
    install(project, "claude", "--name", "decisions")
    assert servers("claude", project.read(".mcp.json")) == {"kb": other, "decisions": ENTRIES["claude"]}


@pytest.mark.parametrize(
    "arguments", [["zed"], ["claude", "--name", "a.b"], ["--remove", "--print"], ["claude", "--agents-md"]]
)
def test_bad_arguments_write_nothing(project, arguments):
    assert "Error:" in install(project, *arguments, status=2).err
    assert names_in(project.path) == [".git"]


def test_a_program_that_the_client_would_not_find_is_warned_of(project, monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "not on your PATH" in install(project, "claude").err


def test_each_command_in_the_passage_for_agents_runs(approved):
    passage = install(approved, "--agents-md").out
    assert "sub-agent" in passage and "propose_decision" not in passage
    commands = set(re.findall(r"`kb ([^`]+)`", passage))
    assert len(commands) == 5
    for command in commands:
        approved.kb(*shlex.split(command.replace("PATH", "services/orders/db.py")))


def test_installing_does_not_load_the_sdk(project):
    script = "import sys; from kb.cli.main import run; run(['mcp', 'install', 'codex']); print('mcp' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=project.path, text=True)
    assert printed.startswith("added") and printed.endswith("False\n")
