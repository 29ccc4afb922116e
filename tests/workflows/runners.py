"""Runs a workflow's own shell steps, in a checkout like the one that its forge would make."""

import os
import re
import subprocess
import sysconfig
from dataclasses import dataclass

import yaml

from tests.support.repos import Repo

REQUIREMENT = "kb-knowledge @ git+https://git.example.org/acme/kb.git@0123abc"
# pip is the one part that is not real: it only says what it was asked for.
_PIP = '#!/bin/sh\nprintf "pip was given:"\nprintf " <%s>" "$@"\necho\n'


@dataclass
class Run:
    status: int
    printed: str
    checkout: Repo
    variables: dict


class Runner:
    """A machine that has kb, and no git identity."""

    def __init__(self, remote, folder):
        self.remote, self.folder, self._runs = remote, folder, 0
        (pip := folder / "bin" / "pip").parent.mkdir(parents=True)
        pip.write_text(_PIP)
        pip.chmod(0o755)

    def github(self, text, address, head, *, base=None, expressions=None, **variables):
        """With a base it is a pull request, whose checkout is the merge. An unknown expression is an error."""
        (job,) = yaml.safe_load(text)["jobs"].values()
        assert job["steps"][0]["with"]["fetch-depth"] == 0
        checkout = self._checkout(address, "+refs/heads/*:refs/remotes/origin/*")
        if base:
            checkout.git("checkout", "--detach", f"origin/{base}")
            checkout.git("merge", "--no-ff", "--no-edit", f"origin/{head}")
        else:
            checkout.git("checkout", "-B", head, f"origin/{head}")
        variables |= {"GITHUB_BASE_REF": base or "", "GITHUB_STEP_SUMMARY": str(self.folder / "summary")}
        printed = ""
        for step in (step for step in job["steps"] if "run" in step):
            own = {
                name: re.sub(r"\$\{\{ (.*?) \}\}", lambda found: expressions[found[1]], value)
                for name, value in step.get("env", {}).items()
            }
            options = ["-eo", "pipefail"] if step.get("shell") == "bash" else ["-e"]
            run = self._shell(checkout, address, options, step["run"], variables | own)
            run.printed = printed = printed + run.printed
            if run.status:
                break
        return run

    def gitlab(self, text, name, address, head, **variables):
        """The runner fetches one commit, and its address holds the job's token."""
        jobs = yaml.safe_load(text)
        job = jobs[jobs[name]["extends"]] | jobs[name]
        checkout = self._checkout(address, head)
        checkout.git("checkout", "--detach", "FETCH_HEAD")
        checkout.git("remote", "set-url", "origin", address.replace("://", "://gitlab-ci-token:job-token@"))
        given = {"CI_PROJECT_URL": address.removesuffix(".git"), "CI_JOB_TOKEN": "job-token", **variables}
        script = "\n".join([*job["before_script"], *job["script"]])
        return self._shell(checkout, address, ["-eo", "pipefail"], script, job["variables"] | given)

    def _checkout(self, address, refspec):
        self._runs += 1
        checkout = Repo.create(self.folder / f"job-{self._runs}")
        checkout.git("remote", "add", "origin", address)
        checkout.git("fetch", "--quiet", self.remote.path.as_uri(), refspec)
        return checkout

    def _shell(self, checkout, address, options, script, variables):
        rewrite = f'[url "{self.remote.path.as_uri()}"]\ninsteadOf = {address}\n'
        # A job that strays from its address must fail, and not reach for the network.
        only_files = '[protocol]\nallow = never\n[protocol "file"]\nallow = always\n'
        (self.folder / ".gitconfig").write_text(f"[user]\nuseConfigOnly = true\n{rewrite}{only_files}")
        path = os.pathsep.join([str(self.folder / "bin"), sysconfig.get_path("scripts"), os.environ["PATH"]])
        machine = {name: value for name, value in os.environ.items() if not name.endswith("TOKEN")}
        variables = machine | {"CI": "true", "HOME": str(self.folder), "PATH": path} | variables
        done = subprocess.run(
            ["bash", *options, "-c", script],
            cwd=checkout.path,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return Run(done.returncode, done.stdout, checkout, variables)
