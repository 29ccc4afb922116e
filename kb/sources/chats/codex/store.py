"""Where Codex keeps its threads. Its root holds the sign-in too, so only the two folders of rollouts are opened."""

import os
from collections.abc import Iterator
from pathlib import Path

from kb.sources.chats.codex.entries import entry_from
from kb.sources.chats.codex.header import NAME, describe, header_of
from kb.sources.chats.codex.history import ENDINGS, FOLDERS
from kb.sources.chats.codex.turns import read
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import Found, Layout, Project, Sample, entries, reporting, unsupported
from kb.sources.chats.values import text_at

# Year, month and day.
_DEPTH = 3


def _recognises(sample: Sample) -> bool:
    return any(
        entry_from(record).kind == "session_meta" or record.get("type") in ("response_item", "event_msg")
        for record in sample.records
    )


def _open(path: Path, _project: Project | None) -> list[Chat]:
    return [describe(path, header_of(path))]


def _find(project: Project, found: Found) -> None:
    root = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").expanduser()
    found.places += [str(root / name) for name in FOLDERS]
    paths = [path for name in FOLDERS for path in _rollouts_in(root / name, found, _DEPTH)]
    threads: dict[str, Chat] = {}
    # Each revert adds a file with a later id after an underscore, and the last holds the thread as it stands.
    for path in sorted(paths, key=lambda path: path.name.removesuffix(".zst").partition("_")[2]):
        with reporting(path, found.problems):
            if chat := _own_chat(path, project):
                threads[chat.id] = chat
    found.chats += threads.values()


def _rollouts_in(folder: Path, found: Found, depth: int) -> Iterator[Path]:
    for path in entries(folder, found.problems):
        if path.name.endswith(ENDINGS) and path.is_file():
            yield path
        elif depth:
            yield from _rollouts_in(path, found, depth - 1)


def _own_chat(path: Path, project: Project) -> Chat | None:
    header = header_of(path)
    if folder := text_at(header, "cwd"):
        # Codex removes the worktrees that it makes, and then only the remote tells whose they were.
        was_here = project.has_remote(text_at(header, "git", "repository_url")) and not os.path.lexists(folder)
        return describe(path, header) if project.owns(folder) or was_here else None
    chat = describe(path, header)
    if not header and not chat.folders and path.stat().st_size:
        raise unsupported(path)
    return chat if project.owns_any(chat.folders) else None


LAYOUT = Layout(name=NAME, recognises=_recognises, open=_open, read=read, find=_find)
