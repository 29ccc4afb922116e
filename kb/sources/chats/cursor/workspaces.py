"""Tells which folders a conversation in the editor's database was held in. Each version records it elsewhere."""

from functools import cache
from pathlib import Path
from typing import Any

from kb.sources.chats.databases import Database, opened
from kb.sources.chats.editors import folders_listed_in, folders_of, own_workspaces, path_from
from kb.sources.chats.layout import Found, Project, reporting
from kb.sources.chats.values import objects_at, text_at


class Workspaces:
    def __init__(self, database: Database, user_folder: Path, project: Project | None, found: Found) -> None:
        self._by_id = cache(lambda name: folders_of(user_folder / "workspaceStorage" / Path(name).name) if name else ())
        # What the lists say of each conversation, which is known without reading it.
        self.listed: dict[str, tuple[str, ...]] = {}
        self.subagents: set[str] = set()
        for workspace in own_workspaces(user_folder, project, found) if project else ():
            self._add_list_of(workspace, found)
        for header in objects_at(database.setting("composer.composerHeaders"), "allComposers"):
            self._add(text_at(header, "composerId"), self.named_in(header))
        columns = {name for _, name, *_ in database.rows("PRAGMA table_info(composerHeaders)")}
        if {"composerId", "workspaceId"} <= columns:
            flag = "isSubagent" if "isSubagent" in columns else "0"
            for name, workspace, is_subagent in database.rows(
                f"SELECT composerId, workspaceId, {flag} FROM composerHeaders"
            ):
                self._add(name, self._by_id(text_at(workspace)))
                self.subagents.update([name] if is_subagent else [])

    def named_in(self, composer: Any) -> tuple[str, ...]:
        def path_at(field: str) -> str:
            uri = composer["workspaceIdentifier"].get(field)
            remote = text_at(uri, "external") if text_at(uri, "scheme") == "vscode-remote" else ""
            return path_from(remote or text_at(uri)) or text_at(uri, "fsPath") or text_at(uri, "path")

        if not isinstance(composer.get("workspaceIdentifier"), dict):
            return ()
        if folder := path_at("uri"):
            return (folder,)
        listed = folders_listed_in(Path(file)) if (file := path_at("configPath")) else ()
        return listed or self._by_id(text_at(composer, "workspaceIdentifier", "id"))

    def _add_list_of(self, workspace: Path, found: Found) -> None:
        path = workspace / "state.vscdb"
        with reporting(path, found.problems):
            if path.exists():
                with opened(path, found.problems) as database:
                    for header in objects_at(database.setting("composer.composerData"), "allComposers"):
                        self._add(text_at(header, "composerId"), folders_of(workspace))

    def _add(self, name: str, folders: tuple[str, ...]) -> None:
        if folders:
            self.listed[name] = folders
