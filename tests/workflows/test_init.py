"""Where `kb ci init` puts its files, what it leaves alone, and where the jobs get kb."""

import json

import pytest

from tests.forges.hosting import host_at
from tests.workflows.runners import REQUIREMENT

CHECK = ".github/workflows/kb-check.yml"
VALIDATE = ".github/workflows/kb-validate.yml"
OWNERS = ".github/CODEOWNERS"
PUBLIC = "https://git.example.org/acme/kb"
COMMIT = {"vcs_info": {"vcs": "git", "commit_id": "0123abc"}}


def init(repo, *options, forge="github", status=0):
    return repo.kb("ci", "init", forge, "--install", REQUIREMENT, *options, status=status)


@pytest.mark.parametrize("forge", ["github", "gitlab"])
def test_the_remote_names_the_forge_and_nothing_is_pushed_or_staged(repo, remote, forge):
    assert "kb ci init gitlab" in repo.kb("ci", "init", status=2).err
    host_at(repo, remote, f"git@{forge}.com:acme/shop.git")
    pushed = remote.refs()
    assert json.loads(repo.kb("ci", "init", "--json").out)["forge"] == forge
    assert (remote.refs(), repo.git("diff", "HEAD")) == (pushed, "")
    refs = repo.refs()
    assert {file["state"] for file in json.loads(repo.kb("ci", "init", "--json").out)["files"]} == {"unchanged"}
    assert repo.refs() == refs
    repo.kb("validate")


def test_in_pull_request_mode_the_knowledges_files_are_proposed(repo, remote):
    repo.kb("init", "--review", "pull-request")
    repo.git("push", "--quiet", "origin", "knowledge")
    reviewed = repo.git("rev-parse", "knowledge")
    assert "kb propose" in init(repo, "--owner", "@acme/architects").out
    assert repo.git("rev-parse", "knowledge") == reviewed
    repo.kb("propose")
    assert remote.git("diff", "--name-only", "knowledge", "knowledge-proposal/edits").split() == [OWNERS, VALIDATE]
    assert "created" not in init(repo, "--owner", "@acme/architects").out


@pytest.mark.parametrize("edited", [CHECK, VALIDATE])
def test_a_persons_file_is_replaced_only_by_force(repo, edited):
    init(repo)
    place = repo if edited == CHECK else repo.knowledge
    original = place.read(edited)
    place.commit({edited: f"{original}# Ours.\n"})
    (other := repo.path / ".github/workflows/kb-propose.yml").unlink()
    refs = repo.refs()
    assert edited in init(repo, status=2).err
    assert (place.read(edited), repo.refs(), other.exists()) == (f"{original}# Ours.\n", refs, False)
    init(repo, "--force")
    assert place.read(edited) == original


def test_owners_are_never_invented_and_a_persons_are_kept(repo):
    assert "--owner" in init(repo).out
    assert all(line.startswith("#") for line in repo.knowledge.read(OWNERS).splitlines())
    assert "--owner" not in init(repo, "--owner", "@acme/architects", "--owner", "reviews@example.org").out
    init(repo, "--force")
    assert repo.knowledge.read(OWNERS).endswith("\n* @acme/architects reviews@example.org\n")
    repo.knowledge.commit({OWNERS: None, "CODEOWNERS": "* @acme/others\n"})
    init(repo)
    assert "CODEOWNERS on `knowledge`" in init(repo, "--owner", "@acme/architects", status=2).err
    assert not (repo.knowledge.path / OWNERS).exists()


def test_gitlabs_main_file_is_never_replaced(repo):
    repo.commit({".gitlab-ci.yml": "build:\n  script: make\n"})
    assert "- local: .gitlab/kb.yml" in init(repo, "--force", forge="gitlab").out
    assert repo.read(".gitlab-ci.yml") == "build:\n  script: make\n"


def test_no_link_is_followed_out_of_the_repository(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (repo.path / ".github").symlink_to(outside)
    assert "symbolic link" in init(repo, "--force", status=2).err
    assert list(outside.iterdir()) == []


def test_places_without_code(approved, remote):
    for place in (approved.knowledge, remote):
        assert "checkout" in init(place, status=2).err


def test_a_branch_name_that_would_be_a_command(repo):
    repo.git("branch", "$(id)")
    repo.kb("init", "--source-branch", "$(id)")
    assert "safely" in init(repo, status=2).err
    assert not (repo.path / ".github").exists()


@pytest.mark.parametrize(
    "options",
    [
        *(["--install", text] for text in ("", "kb", "../kb", "--pre", "file:///kb", "http://example.org/kb.whl")),
        *(["--install", f"{PUBLIC}{ending}"] for ending in ("?token=secret", "/${{secrets.A}}", "\nrun: secret")),
        ["--install", "git+https://me:secret@git.example.org/kb"],
        ["--install", "git+https://secret@git.example.org/kb"],
        ["--install", "https://[secret/kb"],
        ["--owner", "architects"],
        ["--owner", "@acme\n* @other"],
    ],
)
def test_bad_options_change_nothing(repo, options):
    refs = repo.refs()
    assert "secret" not in repo.kb("ci", "init", "github", *options, status=2).err
    assert (repo.refs(), repo.git("status", "--porcelain")) == (refs, "")


def test_a_bare_name_is_taken_with_a_warning(repo):
    assert "no public index" in repo.kb("ci", "init", "github", "--install", "kb-knowledge==0.1.0").err


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": PUBLIC, **COMMIT}, f"git+{PUBLIC}@0123abc"),
        ({"url": PUBLIC, "subdirectory": "kb", **COMMIT}, f"git+{PUBLIC}@0123abc#subdirectory=kb"),
        ({"url": f"{PUBLIC}.whl", "archive_info": {"hashes": {"sha256": "ab12"}}}, f"{PUBLIC}.whl#sha256=ab12"),
        ({"url": "https://me:secret@git.example.org/kb", **COMMIT}, None),
        ({"url": "ssh://git@git.example.org/kb", **COMMIT}, None),
        ({"url": "https://git.internal/kb", **COMMIT}, None),
        ({"url": "https://192.168.1.4/kb", **COMMIT}, None),
        ({"url": "file:///src/kb", "dir_info": {}}, None),
        ({}, None),
    ],
)
def test_by_default_the_jobs_get_this_kb_if_its_origin_is_public(repo, tmp_path, monkeypatch, origin, expected):
    record = tmp_path / "site" / "kb_knowledge-0.1.0.dist-info"
    repo.write({record / "METADATA": "Name: kb-knowledge\n", record / "direct_url.json": json.dumps(origin)})
    monkeypatch.syspath_prepend(record.parent)
    result = json.loads(repo.kb("ci", "init", "--json", "github").out)
    assert result["requirement"] == (expected and f"kb-knowledge @ {expected}")
    assert (expected or "vars.KB_REQUIREMENT") in repo.read(CHECK)
    assert ("KB_REQUIREMENT" in result["next_steps"][0]) == (expected is None)
