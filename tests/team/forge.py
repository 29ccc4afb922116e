"""What a forge and its reviewers do to a remote, done with stock git in a clone that has no kb."""

import subprocess

STYLES = ("merge", "squash", "rebase")


class Forge:
    def __init__(self, remote):
        self.remote = remote
        self.repo = remote.clone("forge")
        self.repo.git("config", "user.name", "Reviewer")

    def proposals(self):
        return self.remote.git("for-each-ref", "--format=%(refname:short)", "refs/heads/knowledge-proposal").split()

    def open(self, branch):
        self.repo.git("fetch", "--quiet", "--prune")
        self.repo.git("switch", "--quiet", "--force-create", branch, f"origin/{branch}")

    def review(self, branch, change):
        self.open(branch)
        change(self.repo)
        self.repo.git("push", "--quiet", "origin", branch)

    def merge(self, branch, style, *, delete=True):
        """False where git finds a conflict, and a forge would grey out its button."""
        self.open(branch if style == "rebase" else "knowledge")
        how = {
            "merge": ("merge", "--no-ff", "--no-edit", f"origin/{branch}"),
            "squash": ("merge", "--squash", f"origin/{branch}"),
            "rebase": ("rebase", "--force-rebase", "origin/knowledge"),
        }
        if subprocess.run(["git", *how[style]], cwd=self.repo.path, capture_output=True).returncode:
            self.repo.git(*(("rebase", "--abort") if style == "rebase" else ("reset", "--hard")))
            return False
        if style == "squash":
            self.repo.commit({})
        self.repo.git("push", "--quiet", "origin", "HEAD:knowledge", *[f":{branch}"] * delete)
        return True
