"""Where each client keeps its servers, and what it needs to be told. A new one is one line in the table."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Client(NamedTuple):
    title: str
    project_file: str
    user_file: Callable[[], Path]
    section: str
    next_step: str
    # Besides its settings and their folder, what shows that a project uses it.
    signs: tuple[str, ...] = ()
    states_type: bool = True
    needs_strict_json: bool = False
    # The variable that names the open folder, where the server may be started in another.
    project_folder: str | None = None
    user_folder: str | None = None


def _folder(variable: str, otherwise: Path) -> Path:
    return Path(os.environ.get(variable) or otherwise).absolute()


def _vscode_profile() -> Path:
    from platformdirs import user_config_path

    return user_config_path("Code", appauthor=False, roaming=True) / "User"


CLIENTS = {
    "claude": Client(
        "Claude Code",
        ".mcp.json",
        lambda: _folder("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json",
        "mcpServers",
        "Start a new session, and approve the server if asked. /mcp shows it.",
        signs=(".claude", "CLAUDE.md"),
        needs_strict_json=True,
    ),
    "cursor": Client(
        "Cursor",
        ".cursor/mcp.json",
        lambda: Path.home() / ".cursor" / "mcp.json",
        "mcpServers",
        "Switch the server on in the MCP settings.",
        signs=(".cursorrules",),
        project_folder="${workspaceFolder}",
        user_folder="${workspaceFolder}",
    ),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        lambda: _folder("CODEX_HOME", Path.home() / ".codex") / "config.toml",
        "mcp_servers",
        "Start a new session, and trust the project if asked. /mcp shows the server.",
        states_type=False,
    ),
    # In the user's file the variable would raise an error in each window that has no folder open.
    "vscode": Client(
        "VS Code",
        ".vscode/mcp.json",
        lambda: _vscode_profile() / "mcp.json",
        "servers",
        "Run `MCP: List Servers`, and start the server.",
        project_folder="${workspaceFolder}",
    ),
}
