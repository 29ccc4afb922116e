"""The conversations that belong to a repository, or that the user names."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from kb.base.errors import KbError, Unreadable
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings
from kb.records.types import Problem
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import Found, Project, problem_with
from kb.sources.chats.reading import each_once, find_chats, layout_of, open_chats

_ENDINGS = (".jsonl", ".jsonl.zst", ".json", ".txt", ".vscdb", "store.db")
# A named folder may be a tool's root, where these hold its sign-in and settings.
_PRIVATE = ("auth", "credentials", "config", "settings", "mcp", "secrets", "token", "claude.json")
_CANDIDATES_SHOWN = 10


def project_of(repository: Repository) -> Project:
    folders = repository.worktree_folders()
    remotes = [repository.config[f"remote.{remote}.url"] for remote in repository.remotes]
    return Project([*filter(None, [repository.top]), *folders], remotes)


def chats_for(repository: Repository, paths: Sequence[Path] = ()) -> Found:
    """Those in the named files and folders, or else all of the project's. A named file that fails is an error."""
    project = project_of(repository)
    found = Found() if paths else find_chats(project)
    for path in paths:
        found.places.append(str(path))
        if not path.is_dir():
            found.chats += open_chats(path, project)
        elif chats := list(_chats_under(path, project, found.problems)):
            found.chats += chats
        else:
            found.problems.append(Problem(str(path), None, "no conversation was found in this folder"))
    for name in () if paths else load_user_settings().chat_folders:
        folder = Path(os.path.expanduser(name))  # noqa: PTH111
        found.places.append(str(folder))
        # The setting holds for every repository, so only a chat that records this one's folder is taken.
        chats = list(_chats_under(folder, project, found.problems))
        found.chats += [chat for chat in chats if any(map(project.owns, chat.folders))]
    found.chats = each_once(found.chats)
    return found


def chat_named(chats: Sequence[Chat], name: str) -> Chat:
    """By its id, or by a start or an end of it that no other has."""
    matches = [chat for chat in chats if chat.id == name]
    matches = matches or [chat for chat in chats if chat.id.startswith(name) or chat.id.endswith(name)]
    if not matches:
        raise KbError(f"{name} is neither a file nor the id of a conversation here.", "`kb chats list` shows the ids.")
    if len(matches) > 1:
        candidates = (f"{chat.id}  {chat.title}" for chat in matches[:_CANDIDATES_SHOWN])
        raise KbError(f"{name} may mean any of {len(matches):,} conversations. Name one by its id.", *candidates)
    return matches[0]


def _chats_under(folder: Path, project: Project, problems: list[Problem]) -> Iterator[Chat]:
    for parent, folders, names in os.walk(
        folder, onerror=lambda error: problems.append(problem_with(error.filename, error))
    ):
        folders[:] = sorted(name for name in folders if name != ".git" and not name.startswith("mcp-"))
        for path in (Path(parent, name) for name in sorted(names) if _may_hold_chats(name)):
            try:
                if path.stat().st_size and layout_of(path):
                    yield from open_chats(path, project)
            except (OSError, Unreadable) as error:
                problems.append(problem_with(path, error))


def _may_hold_chats(name: str) -> bool:
    return name.endswith(_ENDINGS) and not (name.endswith(".json") and name.lstrip(".").startswith(_PRIVATE))
