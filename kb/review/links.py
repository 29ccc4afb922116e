"""Links to files on the forge. Uses no network."""

from functools import lru_cache

from kb.base.repository import Repository
from kb.remotes.project import Project, find_project
from kb.store.names import Names


@lru_cache(maxsize=1)
def project_of(repository: Repository) -> Project | None:
    """None where the remote is no forge that kb knows."""
    return find_project(repository, Names(repository).remote)


def file_url(repository: Repository, revision: str, path: str, line: int | None = None) -> str | None:
    project = project_of(repository)
    return project.file_url(revision, path, line) if project else None


def linked(label: str, url: str | None) -> str:
    """`label` is Markdown, and stays as it is where there is no address."""
    return f"[{label}]({url})" if url else label
