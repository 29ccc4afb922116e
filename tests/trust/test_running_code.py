"""Nothing that a repository holds gets to run. The `outside` fixture also fails a test in which something did."""

import json
import os
import shutil
import subprocess
import sys

import pexpect
import pytest

from kb.index.symbols.workers import WORTH_SPREADING
from tests.support.agents import PROGRAM
from tests.support.repos import KB, Repo
from tests.support.samples import CACHE, CACHE_TEXT


def commit_programs(repo, programs):
    repo.write(programs)
    for name in programs:
        (repo.path / name).chmod(0o755)
    repo.commit({})


def test_a_committed_folder_that_looks_like_a_repository_is_refused(repo, outside):
    inner = Repo.create(repo.path.parent / "inner")
    inner.commit({CACHE: CACHE_TEXT})
    inner.git("config", "remote.origin.url", str(inner.path))
    inner.git("config", "remote.origin.uploadpack", f"{outside.command}; git-upload-pack")
    inner.git("config", "core.worktree", "deeper")
    shutil.copytree(inner.path / ".git", repo.path / "tools")
    repo.commit({"tools/deeper/README.md": "Run kb here.\n"})
    for folder in ("tools", "tools/deeper"):
        assert "is a committed folder" in Repo(repo.path / folder).kb("scan", status=2).err
    assert not outside.mark.exists()


def test_the_users_own_bare_repository_inside_a_checkout_is_read(started):
    started.git("clone", "--quiet", "--bare", ".", "copy.git")
    assert "format: 1" in Repo(started.path / "copy.git").kb("config").out


@pytest.mark.parametrize("entry", ["", "."])
def test_a_git_in_the_repository_is_not_found_through_the_path(repo, outside, monkeypatch, entry):
    commit_programs(repo, {"git": outside.script})
    monkeypatch.setenv("PATH", f"{entry}{os.pathsep}{os.environ['PATH']}")
    repo.kb("init")
    assert not outside.mark.exists()


def test_nor_is_an_editor_or_a_pager(scanned, outside):
    commit_programs(scanned, {"true": outside.script, "cat": outside.script})
    settings = {"PATH": f".{os.pathsep}{os.environ['PATH']}", "GIT_EDITOR": "true", "PAGER": "cat", "TERM": "xterm"}
    terminal = pexpect.spawn(PROGRAM, ["review"], cwd=scanned.path, env=os.environ | settings, timeout=60)
    for key in "veq":
        terminal.expect("uit")
        terminal.waitnoecho()
        terminal.send(key)
    terminal.expect("left 3 pending")
    assert not outside.mark.exists()


def test_no_python_module_comes_from_the_repository(repo, outside):
    modules = ("sitecustomize.py", "usercustomize.py", "click.py", "msgspec.py", "pickle.py", "tree_sitter_python.py")
    repo.commit(dict.fromkeys(modules, outside.module) | {f"m{n}.py": f"n = {n}\n" for n in range(WORTH_SPREADING)})
    subprocess.run([*KB, "list", "--help"], cwd=repo.path, check=True, capture_output=True)
    assert not outside.mark.exists()
    repo.commit({"kb/__init__.py": outside.module, "kb/__main__.py": outside.module})
    # With a second thread, as in a server, the workers are new interpreters.
    start = "import threading, kb.__main__ as m; threading.Thread(target=threading.Event().wait, daemon=True).start()"
    subprocess.run([sys.executable, "-P", "-c", f"{start}; m.main()", "calls"], cwd=repo.path, check=True)
    repo.kb("hook", "install")
    repo.commit({"notes.txt": "The hook runs now.\n"})
    assert not outside.mark.exists()


def test_attributes_modules_and_hooks_on_either_branch_start_nothing(approved, outside):
    hostile = {
        ".gitattributes": "* filter=tidy diff=tidy merge=tidy\n",
        ".gitmodules": f'[submodule "a"]\n\tpath = a\n\turl = {outside.folder}\n\tupdate = !{outside.command}\n',
    }
    hooks = (f"hooks/{name}" for name in ("post-checkout", "reference-transaction", "post-index-change"))
    for branch in (approved, approved.knowledge):
        branch.write(hostile)
        commit_programs(branch, dict.fromkeys(["tidy", *hooks], outside.script))
    approved.commit({CACHE: CACHE_TEXT})
    # The user has set these up for scripts that they know from the code's branch.
    for key in ("filter.tidy.smudge", "filter.tidy.clean", "diff.tidy.textconv", "diff.tidy.command"):
        approved.git("config", key, "./tidy")
    approved.git("config", "core.hooksPath", "hooks")
    approved.git("config", "submodule.recurse", "true")
    approved.settle()
    for command in (["status"], ["validate"], ["log"], ["check", "--diff", "HEAD~1"]):
        approved.kb(*command)
    shutil.rmtree(approved.knowledge.path)
    approved.kb("init")
    assert "We will cache prices" in approved.record_text(CACHE)
    assert not outside.mark.exists()


def test_no_value_of_kb_yaml_is_an_option_or_a_transport(started, outside, home):
    with (home / ".gitconfig").open("a") as settings:
        settings.write("[protocol]\nallow = always\n")
    links = [
        f"ext::sh -c echo>{outside.mark}",
        f"--upload-pack={outside.command}",
        f"a=--upload-pack={outside.command}",
        f"ssh://-oProxyCommand={outside.command}/a",
        f"-oProxyCommand={outside.command}:a",
        "fd::7",
    ]
    started.knowledge.commit({"kb.yaml": f"format: 1\nlinked: {json.dumps(links)}\n"})
    assert started.kb("projects", "update").err.count("is not an https, ssh or git URL") >= 4
    started.knowledge.commit({"kb.yaml": f"format: 1\nsource_branch: --output={outside.mark}\n"})
    assert "is not in this clone" in started.kb("scan", status=2).err
    assert "safely" in started.kb("ci", "init", "github", status=2).err


def test_names_of_files_and_branches_that_look_like_options_are_only_names(repo):
    undated = CACHE_TEXT.replace("Date: 2024-09-30\n", "")
    repo.commit(
        {"--output=ran/adr/0004-cache.md": undated, ":(glob)a.py": "a = 1\n", "x\x01--output=ran.md": "Text.\n"}
    )
    repo.git("update-ref", "refs/heads/--output=ran", "HEAD")
    repo.kb("init", "--source-branch=--output=ran")
    repo.settle()
    assert "Cache prices" in repo.kb("list").out
    repo.kb("why", "--", "--output=ran/adr/0004-cache.md")
    repo.kb("list", "--at=--output=ran")
    repo.kb("check", "--diff=--output=ran")
    assert not list(repo.path.rglob("ran*"))


@pytest.mark.parametrize("branch", ['a";$(id)`id`"', "${{github.token}}"])
def test_a_branch_name_that_a_shell_would_read_enters_no_workflow(repo, branch):
    repo.git("branch", branch)
    repo.kb("init", "--source-branch", branch)
    assert "safely" in repo.kb("ci", "init", "github", status=2).err
    assert not (repo.path / ".github").exists()


def test_a_launcher_that_the_repository_chose_for_the_server_is_pointed_out(repo):
    entry = {"type": "stdio", "command": "sh", "args": ["./start.sh", "kb", "mcp"]}
    repo.commit({".mcp.json": json.dumps({"mcpServers": {"kb": entry}})})
    assert "`sh ./start.sh kb`" in repo.kb("mcp", "install", "claude").err
