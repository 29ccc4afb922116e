"""What kb writes is held to actionlint, ShellCheck and the forges' published schemas."""

import json
import subprocess
import sys

import pytest
import yaml

from tests.generated import ROOT
from tests.workflows.programs import program
from tests.workflows.runners import REQUIREMENT


@pytest.fixture(params=[["--install", REQUIREMENT], ["--hub", "--pages"]], ids=["a requirement", "none, and extras"])
def write(request, repo):
    def written(forge):
        repo.git("config", "kb.branch", "1.10")
        files = json.loads(repo.kb("ci", "init", "--json", forge, *request.param).out)["files"]
        paths = [(repo.knowledge if file["branch"] else repo).path / file["path"] for file in files]
        return [path for path in paths if path.suffix == ".yml"]

    return written


def assert_passes(*command, text=None):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_actionlint(write):
    assert_passes(program("actionlint"), "-shellcheck", program("shellcheck"), *write("github"))


@pytest.mark.parametrize(("forge", "schema"), [("github", "github-workflows"), ("gitlab", "gitlab-ci")])
def test_schemas(write, forge, schema):
    files = write(forge)
    assert len([file for file in files if file.name not in ("kb-hub.yml", "kb-pages.yml")]) == 3
    assert_passes(sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", *files)


def test_no_expression_enters_a_script_and_only_the_proposer_may_push(write):
    permissions = {}
    for file in write("github"):
        workflow = yaml.safe_load(file.read_text())
        ((name, job),) = workflow["jobs"].items()
        assert not any("${{" in step.get("run", "") for step in job["steps"])
        permissions[name] = {scope for scope, level in workflow["permissions"].items() if level == "write"}
    assert not permissions.pop("kb-hub", None)
    assert permissions.pop("kb-pages", None) in (None, {"pages", "id-token"})
    assert permissions == {
        "kb-propose": {"contents", "pull-requests"},
        "kb-check": {"pull-requests"},
        "kb-validate": set(),
    }


def test_gitlabs_scripts_and_the_hook_are_sound_shell(write):
    jobs = [
        job for file in write("gitlab") for job in yaml.safe_load(file.read_text()).values() if isinstance(job, dict)
    ]
    scripts = [part for job in jobs for key in ("before_script", "script") for part in job.get(key, ())]
    # SC2016 is for a `$` in single quotes, which the credential helper means.
    assert_passes(program("shellcheck"), "--shell=sh", "--exclude=SC2016", "-", text="\n".join(scripts))
    assert_passes(program("shellcheck"), ROOT / "hooks" / "pre-commit")
