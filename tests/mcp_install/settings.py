"""Where each client's own manual says that it looks, and the entry as a client would read it."""

import json
import sys
import tomllib

PROJECT_FILES = {
    "claude": ".mcp.json",
    "cursor": ".cursor/mcp.json",
    "codex": ".codex/config.toml",
    "vscode": ".vscode/mcp.json",
}
USER_FILES = {
    "claude": ".claude.json",
    "cursor": ".cursor/mcp.json",
    "codex": ".codex/config.toml",
    "vscode": f"{'Library/Application Support' if sys.platform == 'darwin' else '.config'}/Code/User/mcp.json",
}
SECTIONS = {"claude": "mcpServers", "cursor": "mcpServers", "codex": "mcp_servers", "vscode": "servers"}


def install(repo, *arguments, status=0):
    return repo.kb("mcp", "install", *arguments, status=status)


def states(repo, *arguments, status=0):
    results = json.loads(install(repo, "--json", *arguments, status=status).out)["results"]
    return {result["client"]: result["state"] for result in results}


def servers(client, text):
    return (tomllib.loads if client == "codex" else json.loads)(text)[SECTIONS[client]]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
