"""Where Copilot keeps its conversations."""

import os
from pathlib import Path

from kb.sources.chats.editors import folders_of, own_workspaces, user_folders
from kb.sources.chats.layout import Found, Project

_PRODUCTS = ("Code", "Code - Insiders", "VSCodium", "Code - OSS")
_SERVERS = (".vscode-server", ".vscode-server-insiders")


def cli_sessions() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").absolute() / "session-state"


def editor_folders() -> list[Path]:
    servers = (Path.home() / server / "data" / "User" for server in _SERVERS)
    return [*user_folders(_PRODUCTS), *filter(os.path.isdir, servers)]


def workspaces(project: Project, found: Found) -> list[Path]:
    return [workspace for folder in editor_folders() for workspace in own_workspaces(folder, project, found)]


def folders_around(path: Path) -> tuple[str, ...]:
    """Those of the workspace in whose storage the file lies."""
    return next(filter(None, map(folders_of, path.parents[:3])), ())
