"""The entry that starts the server, and how much of an existing one is kb's to change."""

import re
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from kb.base.installation import this_program
from kb.mcp.install.clients import Client

Entry = dict[str, Any]

_ALLOW_PROPOSE = "--allow-propose"
# -P keeps Python from running a package named kb that lies in the repository.
_AS_MODULE = ["-P", "-m", "kb"]
_PROGRAM = re.compile(r"(.*[/\\])?kb(\.exe)?", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    name: str = "kb"
    user: bool = False
    allow_propose: bool = False


def new_entry(client: Client, choices: Choices) -> Entry:
    return updated_entry({"command": "kb", "args": ["mcp"]}, client, choices)


def updated_entry(entry: Entry, client: Client, choices: Choices) -> Entry:
    """Other keys and arguments stay, and so does a launcher that a person chose, such as `uv run kb`."""
    launcher, arguments = _split(entry)
    if _is_plain(launcher):
        launcher = _by_full_path() if choices.user else ["kb"]
    folder = client.user_folder if choices.user else client.project_folder
    if folder and arguments[0] == "mcp" and _is_plain(launcher):
        arguments = ["-C", folder, *arguments]
    if not choices.allow_propose:
        arguments = [argument for argument in arguments if argument != _ALLOW_PROPOSE]
    elif _ALLOW_PROPOSE not in arguments:
        arguments = [*arguments, _ALLOW_PROPOSE]
    start = {"type": "stdio"} if client.states_type else {}
    return start | entry | {"command": launcher[0], "args": [*launcher[1:], *arguments]}


def starts_kb(entry: object) -> bool:
    """Someone else's server may have the same short name."""
    return isinstance(entry, dict) and bool(_split(entry)[0])


def chosen_launcher(entry: Entry) -> list[str]:
    """The words that run kb, unless they are kb's own."""
    launcher, _ = _split(entry)
    return [] if _is_plain(launcher) else launcher


def _split(entry: Entry) -> tuple[list[str], list[str]]:
    """The words that run kb, and kb's own arguments. Both are empty if the entry does not run `kb mcp`."""
    arguments = entry.get("args")
    words: list[Any] = [entry.get("command"), *arguments] if isinstance(arguments, list) else []
    if all(isinstance(word, str) for word in words):
        for index, word in enumerate(words):
            rest = words[index + 1 :]
            if _PROGRAM.fullmatch(word) and "mcp" in rest and rest[0] in ("mcp", "-C"):
                return words[: index + 1], rest
    return [], []


def _is_plain(launcher: list[str]) -> bool:
    """Whether kb could have written it, here or on another machine."""
    program, *options = launcher
    is_full_path = PurePosixPath(program).is_absolute() or PureWindowsPath(program).is_absolute()
    return launcher == ["kb"] or (is_full_path and options in ([], _AS_MODULE))


def _by_full_path() -> list[str]:
    program = this_program()
    return [str(program)] if program else [sys.executable, *_AS_MODULE]
