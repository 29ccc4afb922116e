"""Where VS Code and its offspring keep their state, and which folders each of their workspaces has open."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from kb.base.limits import read_up_to
from kb.sources.chats.layout import Found, Project, config_home, entries
from kb.sources.chats.lines import parse_json
from kb.sources.chats.values import Json, objects_at, text_at

_SMALL_FILE_BYTES = 1 << 20
_STRING = rb'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + rb"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + rb"|,(?=\s*[]}])")


def user_folders(products: Sequence[str]) -> list[Path]:
    """The first product's usual one, and every other that exists. A home may be shared between systems."""
    home = Path.home()
    bases = {
        "linux": config_home(),
        "darwin": home / "Library" / "Application Support",
        "win32": Path(os.environ.get("APPDATA") or home / "AppData" / "Roaming"),
    }
    moved = [Path(base)] if (base := os.environ.get("VSCODE_APPDATA")) else []
    # An editor that is started from the desktop does not see the variables of a shell.
    every = [bases.get(sys.platform, bases["linux"]), *bases.values(), home / ".config", *moved]
    usual, *others = (base / product / "User" for base in every for product in products)
    if portable := os.environ.get("VSCODE_PORTABLE"):
        others.append(Path(portable, "user-data", "User"))
    return list(dict.fromkeys([usual, *filter(os.path.isdir, others)]))


def own_workspaces(user_folder: Path, project: Project, found: Found) -> list[Path]:
    storage = user_folder / "workspaceStorage"
    found.places.append(str(storage))
    return [workspace for workspace in entries(storage, found.problems) if project.owns_any(folders_of(workspace))]


def folders_of(workspace: Path) -> tuple[str, ...]:
    described = small_document(workspace / "workspace.json")
    if folder := text_at(described, "folder"):
        return (path_from(folder),)
    return folders_listed_in(Path(path_from(file))) if (file := text_at(described, "workspace")) else ()


def folders_listed_in(workspace_file: Path) -> tuple[str, ...]:
    return tuple(
        os.path.normpath(workspace_file.parent / path) if (path := text_at(root, "path")) else path_from(uri)
        for root in objects_at(small_document(workspace_file), "folders")
        if (uri := text_at(root, "uri")) or text_at(root, "path")
    )


def path_from(uri: str) -> str:
    """The address of a folder on another machine stays as it is, and so matches no folder here."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return uri
    host, path = unquote(parts.netloc), unquote(parts.path)
    if parts.scheme == "vscode-remote" and host.startswith("wsl+"):
        return path
    if parts.scheme != "file":
        return uri
    return f"//{host}{path}" if host else re.sub(r"^/(?=[A-Za-z]:)", "", path)


def small_document(path: Path) -> Json:
    """JSON that may have comments. A workspace need not have such a file, so one that fails is empty."""
    try:
        if not path.is_file():
            return {}
        data = read_up_to(path, _SMALL_FILE_BYTES)
    except OSError:
        return {}
    document = parse_json(data) or parse_json(_LAST_COMMA.sub(rb"\1", _COMMENT.sub(rb"\1", data)))
    return document if isinstance(document, dict) else {}
