import json
import os

import pytest

from tests.mcp_install.settings import PROJECT_FILES, install, names_in, servers, states
from tests.support.repos import Repo

OTHERS = {
    "claude": '{\n  "mcpServers": {\n    "café": {"command": "x"}\n  }\n}\n',
    "codex": '# café\n[mcp_servers.docs]\ncommand = "x"\n',
}


@pytest.mark.parametrize("client", OTHERS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_line_ends_and_mode_stay(project, client, encoding):
    path, before = project.path / PROJECT_FILES[client], OTHERS[client].replace("\n", "\r\n").encode(encoding)
    project.write({PROJECT_FILES[client]: before})
    path.chmod(0o640)
    warnings = install(project, client).err
    assert ("Save it as UTF-8" in warnings) == (encoding != "utf-8-sig")
    text = path.read_bytes().decode(encoding)
    assert len(servers(client, text)) == 2
    assert text.count("\n") == text.count("\r\n")
    install(project, client, "--remove")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (before, 0o640)


@pytest.mark.parametrize(
    ("client", "content", "message"),
    [
        ("claude", '{\n  "mcpServers": {\n    "a": {} "b": {}\n  }\n}', ".mcp.json:3"),
        ("claude", '{\n<<<<<<< HEAD\n"a": 1\n}', ".mcp.json:2"),
        ("claude", "{,}", "not valid JSON"),
        ("claude", "{} /* open", "not valid JSON"),
        ("claude", "[]", "JSON object"),
        pytest.param("claude", "[" * 100_000, "too deeply", id="deep"),
        ("claude", '{"mcpServers": []}', "does not map names"),
        ("claude", b"\x89PNG\0\1\2\3\4\5", "binary"),
        ("codex", 'model = "a"\nmodel "b"\n', "config.toml:2"),
        ("codex", "[a]\nb = 1\nb = 2\n", "not valid TOML"),
        ("codex", '[[mcp_servers]]\nname = "a"\n', "does not map names"),
    ],
)
def test_a_broken_file_is_left_alone_and_the_entry_is_printed(project, client, content, message):
    path = project.path / PROJECT_FILES[client]
    project.write({PROJECT_FILES[client]: content})
    before = path.read_bytes()
    result = install(project, client, status=2)
    assert message in result.err
    assert "kb" in servers(client, result.out)
    assert states(project, client, "vscode", status=2) == {client: "failed", "vscode": "added"}
    assert states(project, client, "--remove", status=2) == {client: "failed"}
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".cursor/mcp.json", "../../home/mcp.json"),
        (".cursor/mcp.json", "../../home/missing.json"),
        (".cursor", "../home"),
        (".cursor/mcp.json", "../.git/missing.json"),
    ],
)
def test_a_link_out_of_the_project_is_not_followed(project, home, link, target):
    (home / "mcp.json").write_text("{}")
    (project.path / link).parent.mkdir(exist_ok=True)
    (project.path / link).symlink_to(target)
    assert "outside the repository" in install(project, "cursor", status=2).err
    assert (home / "mcp.json").read_text() == "{}"
    assert list(home.parent.rglob("missing.json")) == []


def test_a_link_within_the_project_stays_a_link(project):
    (project.path / ".mcp.json").symlink_to("tools/mcp.json")
    install(project, "claude")
    assert "kb" in servers("claude", project.read("tools/mcp.json"))
    install(project, "claude", "--remove")
    assert (project.path / ".mcp.json").is_symlink()
    assert servers("claude", project.read("tools/mcp.json")) == {}


def test_the_users_file_may_be_a_link_to_anywhere(project, home):
    project.write({"claude.json": '{"projects": {"/a": {"mcpServers": {}}}}'})
    (home / ".claude.json").symlink_to(project.path / "claude.json")
    install(Repo(home), "claude", "--user")
    assert (home / ".claude.json").is_symlink()
    settings = json.loads(project.read("claude.json"))
    assert (settings["projects"], list(settings["mcpServers"])) == ({"/a": {"mcpServers": {}}}, ["kb"])


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path.name)])
def test_what_is_no_file_is_an_error(project, make):
    make(project.path / ".mcp.json")
    assert ".mcp.json was left alone" in install(project, "claude", status=2).err


def test_a_read_only_file_is_not_replaced(project):
    project.write({".mcp.json": "{}"})
    (project.path / ".mcp.json").chmod(0o444)
    assert "read-only" in install(project, "claude", status=2).err
    assert project.read(".mcp.json") == "{}"


def test_a_full_disk_leaves_the_old_file_and_no_draft(project, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    project.write({".mcp.json": "{}"})
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left" in install(project, "claude", status=2).err
    assert (project.read(".mcp.json"), names_in(project.path)) == ("{}", [".git", ".mcp.json"])


def test_what_a_running_client_writes_meanwhile_is_not_lost(project, monkeypatch):
    project.write({".mcp.json": "{}"})
    monkeypatch.setattr(os, "fsync", lambda descriptor: project.write({".mcp.json": '{"new": 1}'}))
    assert "another program" in install(project, "claude", status=2).err
    assert project.read(".mcp.json") == '{"new": 1}'
