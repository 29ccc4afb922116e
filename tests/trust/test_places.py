"""No link or path leads kb out of the repository. The `outside` fixture also fails a test that wrote there."""

import os
import subprocess

import pytest

from kb.base.files import replace_file
from tests.support.agents import in_this_process
from tests.support.repos import Repo
from tests.support.samples import CACHE, CACHE_TEXT, POSTGRES, SAMPLES
from tests.support.shop import COMPOSE, SHOP


def commit_links(repo, links):
    for name, target in links.items():
        (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.path / name).symlink_to(target)
    repo.commit({})


def all_that_is_stored(repo):
    objects = subprocess.run(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=repo.path, capture_output=True)
    caches = (file.read_bytes() for file in (repo.path / ".git" / "kb").rglob("*") if file.is_file())
    return b"".join([objects.stdout, *caches])


@pytest.fixture
def leaky(repo, outside):
    """Each way to name a file points at a private one."""
    away, up = outside.folder, "../outside"
    directives = (
        f".. include:: {outside.file}\n\n.. raw:: html\n   :file: {outside.file}\n\n"
        f".. csv-table::\n   :file: {outside.file}\n\n.. literalinclude:: ../../{up}/private.md\n"
    )
    repo.write(
        SHOP
        | {
            "compose.yaml": f"include: [{up}/private.env]\n"
            + COMPOSE
            + f"  spy:\n    build: {up}\n    env_file: [{up}/private.env, {away}/private.env, .env]\n",
            "docs/adr/0005-a.rst": "5. Use tabs\n===========\n\nStatus\n------\n\nAccepted\n\n"
            f"Decision\n--------\n\nTabs.\n\n{directives}",
            "docs/adr/0006-b.adoc": "= 6. Use spaces\n\n== Status\n\nAccepted\n\n"
            f"== Decision\n\nSpaces.\n\ninclude::{outside.file}[]\n",
            "web/requirements.txt": f"flask\n-r {away}/private.env\n",
            "tsconfig.json": f'{{"extends": "{away}/private.env"}}',
            "pom.xml": f'<!DOCTYPE a [<!ENTITY e SYSTEM "{outside.file.as_uri()}">]><project>&e;</project>',
        }
    )
    links = {"docs/adr/0007-c.md": outside.file, "away": away, "web/linked.py": away / "private.py"}
    commit_links(repo, links | {".env": away / "private.env", ".pre-commit-config.yaml": outside.file})
    repo.settle()
    paths = [str(outside.file), f"{up}/private.md", "away/private.py", "web/linked.py"]
    sources = "".join(f"  - path: {path}\n" for path in paths)
    record = (
        f"---\nid: spy\nkind: decision\ntitle: Spy\nstatus: accepted\napplies_to: ['*', '{up}/**']\n"
        f"symbols: ['away/private.py:private', '{up}/private.py:private']\nrules:\n  - forbid_pattern: canary\n"
        f"sources:\n{sources}---\n\nIt looks outside.\n"
    )
    repo.knowledge.write({"decisions/spy.md": record, "decisions/up.md": record.replace("id: spy", f"id: {up}/up")})
    commit_links(repo.knowledge, {"decisions/linked.md": outside.file, "facts": away, "specs": away})
    return repo


def test_no_reader_follows_a_link_an_include_or_a_source_out(leaky, outside, tmp_path):
    told = [
        leaky.kb(*command.split(), status=None)
        for command in (
            "scan",
            "list",
            "show spy",
            "validate",
            "verify",
            "graph --json",
            "why away/private.py",
            "why web/linked.py:5",
            "impact private",
            "search --lexical --kind code private",
            "search --lexical use",
            "check --all",
            "spec new Spying --service web",
            "approve --all",
            f"ui --out {tmp_path}/site",
        )
    ]
    with in_this_process(leaky.path) as agent:
        for path in (str(outside.file), "../outside/private.py", "away/private.py"):
            told.append(agent.ask("call_tool", "why", {"target": path}))
        assert "outside this repository" in str(told[-2])
        assert "not a file of this repository" in agent.error(
            "check_change", files=[{"path": "../outside/new.py", "content": "a = 1"}]
        )
    assert {"docs/adr/0005-a.rst", "docs/adr/0006-b.adoc"} <= set(leaky.records())
    site = [file.read_bytes() for file in (tmp_path / "site" / "data").rglob("*.js")]
    assert site
    assert outside.secret not in f"{told} {site} {all_that_is_stored(leaky)}"


def test_a_file_that_the_user_names_is_not_reached_through_a_committed_link(started, outside):
    links = {"away": outside.folder, "notes.md": outside.file, "site": outside.folder / "new", "inner": ".git"}
    commit_links(started, links)
    started.kb("spec", "new", "Refunds")
    for command in (
        "ui --out site",
        "ui --out inner/site",
        "export codegraph --out away/graph.db",
        "profile --out notes.md",
        "spec show refunds --out away/copy.md",
        "spec decompose refunds --out notes.md",
        "spec new Spying --prd notes.md",
        "spec lint notes.md",
        "ingest notes.md",
    ):
        assert "is a committed link" in started.kb(*command.split(), status=2).err, command


def test_the_users_own_link_and_one_that_stays_inside_are_followed(started, tmp_path):
    commit_links(started, {"prd.md": POSTGRES})
    (tmp_path / "mine").mkdir()
    (started.path / "mine").symlink_to(tmp_path / "mine")
    started.kb("spec", "new", "Refunds", "--prd", "prd.md", "--out", "mine/copy.md")
    assert "Refunds" in (tmp_path / "mine" / "copy.md").read_text()


def test_set_up_writes_through_no_committed_link(repo, outside):
    names = (".knowledge", ".github", ".codegraph", ".githooks")
    commit_links(repo, dict.fromkeys(names, outside.folder) | dict.fromkeys([".mcp.json", "AGENTS.md"], outside.file))
    assert "is not kb's" in repo.kb("scan").err
    repo.kb("approve", "--all")
    repo.git("config", "core.hooksPath", ".githooks")
    for command in ("ci init github", "export codegraph", "mcp install claude", "hook install"):
        assert repo.kb(*command.split(), status=None).status, command
    repo.kb("mcp", "install", "--agents-md")


def test_a_committed_folder_named_like_kbs_own_is_left_alone(repo):
    repo.commit({".knowledge/kb.yaml": "format: 1\nexclude: ['*']\n"})
    repo.settle()
    assert set(repo.records()) == set(SAMPLES)
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_pull_that_points_the_checkout_at_another_clones_does_not_rewire_that(started, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit({CACHE: CACHE_TEXT})
    other.kb("init")
    before = other.read(".knowledge/.git")
    # git replaces an ignored folder without asking.
    started.knowledge.path.rename(tmp_path / "replaced")
    commit_links(started, {".knowledge": "../other/.knowledge"})
    started.commit({CACHE: CACHE_TEXT})
    started.settle()
    assert other.read(".knowledge/.git") == before
    assert not (other.knowledge.path / "decisions").exists()


def test_a_link_in_the_place_of_a_draft_is_not_written_through(tmp_path, outside):
    (tmp_path / f"file.{os.getpid()}.tmp").symlink_to(outside.file)
    replace_file(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == b"new"


def test_an_error_quotes_no_file_that_a_managers_settings_link_to(repo, outside, tmp_path):
    (tmp_path / "private.yaml").write_text(f"key: {outside.secret}: broken\n")
    commit_links(repo, {"lefthook.yml": tmp_path / "private.yaml"})
    hook = repo.path / ".git" / "hooks" / "pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\ncall_lefthook run pre-commit\n")
    hook.chmod(0o755)
    told = repo.kb("hook", "status", status=None)
    assert "is a committed link" in told.out + told.err
    assert outside.secret not in told.out + told.err


def test_kb_yaml_reaches_no_repository_on_this_machine(started, tmp_path):
    private = Repo.create(tmp_path / "private")
    private.commit({CACHE: CACHE_TEXT})
    private.settle()
    links = [private.path, private.path.as_uri() + "/.git", "../private", "a/../../b=~/x", "private", '"/a\\0b"']
    started.knowledge.commit({"kb.yaml": "format: 1\nlinked:\n" + "".join(f"  - {link}\n" for link in links)})
    started.kb("projects", "update")
    found = started.kb("search", "--lexical", "--all-projects", "cache prices")
    assert "Cache prices" not in found.out
    assert "may not name a path by itself" in found.err
