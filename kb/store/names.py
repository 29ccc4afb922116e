"""The names of kb's branches in one repository."""

from kb.base.repository import Repository

DEFAULT_BRANCH = "knowledge"
WORKTREE = ".knowledge"


class Names:
    def __init__(self, repository: Repository) -> None:
        self.branch = repository.config.get("kb.branch") or DEFAULT_BRANCH
        remotes = repository.remotes
        candidates = (repository.config.get(f"branch.{self.branch}.remote"), "origin", *remotes)
        self.remote = next((name for name in candidates if name in remotes), None)

    def proposal(self, topic: str) -> str:
        return f"{self.branch}-proposal/{topic}"

    def is_kbs(self, branch: str) -> bool:
        return branch == self.branch or branch.startswith(self.proposal(""))

    def on_remote(self, branch: str) -> str:
        return f"{self.remote}/{branch}"

    def local_ref(self, branch: str) -> str:
        return f"refs/heads/{branch}"

    def remote_ref(self, branch: str) -> str:
        """With no remote this names a ref that cannot exist, so looking it up finds nothing."""
        return f"refs/remotes/{self.remote or ''}/{branch}"
