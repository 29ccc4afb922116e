"""The client for each kind of forge."""

from collections.abc import Callable

from kb.remotes.forge import Forge
from kb.remotes.github import GitHub
from kb.remotes.gitlab import GitLab
from kb.remotes.project import Project
from kb.remotes.servers import Product, token_for

_CLIENTS: dict[Product, Callable[[Project, str], Forge]] = {"GitHub": GitHub, "GitLab": GitLab}


def connect(project: Project) -> Forge:
    """Sends nothing yet. The caller closes it."""
    return _CLIENTS[project.server.product](project, token_for(project.server))
