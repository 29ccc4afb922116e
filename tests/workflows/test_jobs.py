"""The workflows' own steps, run against a bare remote and a stand-in for its forge."""

import subprocess

import pytest

from tests.forges.stand_in import TOKEN
from tests.support.ruled import DB, Ruled
from tests.support.samples import POSTGRES
from tests.workflows.runners import REQUIREMENT, Runner

NEW_DECISION = {"docs/adr/0009-use-utc.md": "# 9. Store times in UTC\n\nStatus: accepted\n\n## Decision\n\nUse UTC.\n"}
# git allows this name.
ODD_BASE = "release/$(touch${IFS}injected);'x'"
SAME_REPOSITORY = "github.event.pull_request.head.repo.full_name == github.repository"


class OnGitHub:
    address = "https://github.com/acme/shop"

    def __init__(self, repo, runner, server):
        self.repo, self.runner, self.server = repo, runner, server
        self.server.is_app = True

    def propose(self, variable=""):
        expressions = {"secrets.KB_TOKEN || github.token": TOKEN, "vars.KB_REQUIREMENT": variable}
        return self.runner.github(
            self._workflow("trunk-2", "propose"), self.address, "trunk-2", expressions=expressions
        )

    def check(self, head, base, *, fork=False):
        expressions = {"github.token": "read-only" if fork else TOKEN, SAME_REPOSITORY: str(not fork).lower()}
        text = self._workflow(head, "check")
        return self.runner.github(
            text, self.address, head, base=base, expressions=expressions, GITHUB_REF="refs/pull/5/merge"
        )

    def validate(self, head):
        return self.runner.github(self._workflow(head, "validate"), self.address, head, base="decided")

    def publish(self):
        return self.runner.github(self._workflow("trunk-2", "pages"), self.address, "trunk-2")

    def _workflow(self, branch, name):
        return self.runner.remote.git("show", f"{branch}:.github/workflows/kb-{name}.yml")


class OnGitLab:
    def __init__(self, repo, runner, server):
        self.repo, self.runner, self.server = repo, runner, server
        self.address = f"{server.origin}/acme/shop.git"

    def propose(self, variable=""):
        return self._job(
            "trunk-2", "kb-propose", GITLAB_TOKEN=TOKEN, **{"KB_REQUIREMENT": variable} if variable else {}
        )

    def check(self, head, base, *, fork=False):
        own = {"CI_PROJECT_URL": f"{self.server.origin}/someone/shop"} if fork else {"KB_COMMENT_TOKEN": TOKEN}
        request = {"IID": "5", "TARGET_BRANCH_NAME": base, "PROJECT_URL": self.address.removesuffix(".git")}
        return self._job(head, "kb-check", **own, **{f"CI_MERGE_REQUEST_{key}": text for key, text in request.items()})

    def validate(self, head):
        return self._job(head, "kb-validate", ".gitlab-ci.yml")

    def publish(self):
        return self._job("trunk-2", "kb-pages", ".gitlab/kb.yml", ".gitlab/kb-pages.yml")

    def _job(self, head, name, *files, **variables):
        text = "\n".join(self.runner.remote.git("show", f"{head}:{file}") for file in files or [".gitlab/kb.yml"])
        server = {"CI_SERVER_URL": self.server.origin, "CI_SERVER_HOST": "127.0.0.1"}
        return self.runner.gitlab(text, name, self.address, head, **server, **variables)


@pytest.fixture(params=["github", "gitlab"])
def unconfigured(request, repo, remote, serve, tmp_path):
    """Neither branch has its usual name, and a stale `main` is there to be mistaken for the default."""
    server = serve(request.param)
    repo.git("config", "kb.branch", "decided")
    repo.git("switch", "--quiet", "--create", "trunk-2")
    repo.git("push", "--quiet", "origin", "trunk-2")
    repo.git("remote", "set-head", "origin", "trunk-2")
    repo.settle()
    Ruled(repo.path).forbid("import", "pymongo", within="services/**")
    forge = OnGitHub if request.param == "github" else OnGitLab
    return forge(repo, Runner(remote, tmp_path / "runner"), server)


def set_up(ci, *options):
    ci.repo.kb("ci", "init", *options)
    ci.repo.commit({})
    ci.repo.git("push", "--quiet", "origin", "trunk-2", "decided")
    return ci


@pytest.fixture
def ci(unconfigured):
    return set_up(unconfigured, "--install", REQUIREMENT)


def push(repo, branch, files):
    repo.commit(files)
    repo.git("push", "--quiet", "origin", f"HEAD:refs/heads/{branch}")


def test_a_push_is_scanned_and_proposed_once_and_the_proposal_is_validated(ci):
    push(ci.repo, "trunk-2", NEW_DECISION)
    for _ in range(2):
        run = ci.propose()
        assert run.status == 0, run.printed
    assert f"<{REQUIREMENT}>" in run.printed
    (pull,) = ci.server.pulls
    assert (pull.branch, pull.base) == ("decided-proposal/decisions", "decided")
    assert "Store times in UTC" in pull.body
    run = ci.validate(pull.branch)
    assert (run.status, "4 records: all valid" in run.printed) == (0, True), run.printed


@pytest.mark.parametrize("fault", ["record", "settings"])
def test_a_pull_request_that_breaks_the_knowledge_fails(ci, fault):
    file = ci.repo.record(POSTGRES)["file"] if fault == "record" else "kb.yaml"
    push(ci.repo.knowledge, "an-edit", {file: "---\nid: [\n---\n" if fault == "record" else None})
    run = ci.validate("an-edit")
    assert (run.status, file in run.printed) == (1, True), run.printed


def test_a_pull_request_of_code_keeps_one_comment_whatever_its_base_is_called(ci):
    push(ci.repo, ODD_BASE, {"services/old.py": "import pymongo\n"})
    push(ci.repo, "feature", {DB: "import pymongo\n"})
    run = ci.check("feature", ODD_BASE)
    assert (run.status, DB in run.printed, "old.py" in run.printed) == (1, True, False), run.printed
    assert not (run.checkout.path / "injected").exists()
    (note,) = ci.server.notes
    assert "pymongo" in note.body
    first = note.body
    push(ci.repo, "feature", {DB: "import psycopg\n"})
    assert ci.check("feature", ODD_BASE).status == 0
    assert ci.server.notes == [note]
    assert note.body != first


def test_a_forks_pull_request_is_judged_without_a_comment(ci):
    for source, status in (("import pymongo\n", 1), ("import psycopg\n", 0)):
        push(ci.repo, "feature", {DB: source})
        run = ci.check("feature", "trunk-2", fork=True)
        assert run.status == status, run.printed
    assert ci.server.requests == []


def test_without_the_knowledge_the_check_fails(ci):
    ci.runner.remote.git("branch", "-D", "decided")
    push(ci.repo, "feature", {DB: "import pymongo\n"})
    run = ci.check("feature", "trunk-2", fork=True)
    assert (run.status, "no `decided` branch" in run.printed) == (2, True), run.printed


def test_with_no_requirement_nothing_is_installed_until_the_variable_is_set(unconfigured, monkeypatch):
    monkeypatch.setattr("kb.review.workflows.requirement.installed_from", lambda: None)
    run = set_up(unconfigured).propose()
    assert run.status
    assert "KB_REQUIREMENT" in run.printed
    assert "pip was given" not in run.printed
    run = unconfigured.propose(REQUIREMENT)
    assert (run.status, f"<{REQUIREMENT}>" in run.printed) == (0, True), run.printed


@pytest.mark.parametrize("unconfigured", ["gitlab"], indirect=True)
def test_on_gitlab_git_gets_the_token_from_the_environment_alone(ci):
    run = ci.propose()
    assert not any(token in run.checkout.read(".git/config") + run.printed for token in (TOKEN, "job-token"))
    for extra, password in (({}, "job-token"), ({"KB_PUSH_TOKEN": TOKEN}, TOKEN)):
        answer = subprocess.check_output(
            ["git", "credential", "fill"],
            input=f"url={ci.address}\n",
            cwd=run.checkout.path,
            env=run.variables | extra,
            text=True,
        )
        assert f"password={password}\n" in answer


def test_the_site_is_written_from_the_remotes_knowledge_after_a_warning(unconfigured):
    options = ("--install", REQUIREMENT, "--pages")
    assert "may be public" in unconfigured.repo.kb("ci", "init", *options).err
    run = set_up(unconfigured, *options).publish()
    assert run.status == 0, run.printed
    assert unconfigured.repo.record(POSTGRES)["title"] in run.checkout.read("kb-site/index.html")
