"""What to set on the remote once the knowledge branch is there."""

from kb.remotes.project import Project
from kb.store.store import Store


def protection_advice(store: Store, project: Project | None) -> list[str]:
    """A heading, and then the settings."""
    branch, proposals = f"`{store.names.branch}`", f"`{store.names.proposal('**')}`"
    noun = project.request_noun if project else "pull request"
    settings = ["Forbid force pushes and deletion."]
    if not store.by_pull_request:
        sharing = f"git push {store.names.remote} {store.names.branch}"
        settings.append(f"To require {noun}s too, first run `kb config review pull-request` and `{sharing}`.")
    elif project and project.server.product == "GitLab":
        settings.append("Allowed to merge: the roles that review. Allowed to push and merge: no one.")
    else:
        settings.append(f"Require a {noun} with one approval, and dismiss approvals when new commits are pushed.")
    return [
        f"Now protect {branch}{f', at {project.protection_url}' if project else ' on the remote'}:",
        *settings,
        "Require only checks that run on this branch, which holds no code. `kb ci init` writes one.",
        f"Leave {proposals} unprotected, and keep it and {branch} out of your builds.",
    ]
