"""Where Cursor keeps its conversations, and which folder the name of one of its projects stands for."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from kb.sources.chats.editors import small_document, user_folders
from kb.sources.chats.layout import Project, config_home, entries
from kb.sources.chats.values import text_at


def editor_folders() -> list[Path]:
    return user_folders(["Cursor"])


def agent_folders() -> list[Path]:
    """A variable moves only the CLI's, so the usual one is always among them."""
    config = config_home() / "cursor"
    moved = [Path(folder).absolute()] if (folder := os.environ.get("CURSOR_CONFIG_DIR")) else []
    return list(dict.fromkeys([*moved, Path.home() / ".cursor", *filter(os.path.isdir, [config])]))


def folders_meant_by(store: Path, project: Project | None) -> tuple[str, ...]:
    """The folders that a project's store may be of. Without a record, it has none unless one could be this project's.

    Its name is the path with hyphens, so `shop/admin` and `shop-admin` look alike, and only the disk tells them apart.
    """
    if recorded := text_at(small_document(store / ".workspace-trusted"), "workspacePath"):
        return (recorded,)
    slug = _slug(store.name)
    own = [match for folder in (project.folders if project else ()) for match in _spelling(slug, folder)]
    anywhere = _spelling(slug, Path(own[0].anchor)) if own else ()
    return tuple(dict.fromkeys(map(str, (*own, *anywhere))))


def _spelling(slug: str, folder: Path) -> Iterator[Path]:
    """The folders at or below this one whose paths give the slug."""
    own = _slug(str(folder))
    if own == slug:
        yield folder
    elif not own or slug.startswith(f"{own}-"):
        for child in entries(folder, []):
            # A name without one ASCII letter adds nothing to the slug, so a link of that kind could lead on for ever.
            if os.path.isdir(child) and (_slug(child.name) or not child.is_symlink()):  # noqa: PTH112
                yield from _spelling(slug, child)


def _slug(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower()).strip("-")
