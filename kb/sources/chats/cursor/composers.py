"""The editor's own database. It calls a conversation a composer, and a message a bubble."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.cursor.bubbles import TABLE, bubbles_of, turns_of, version_of_bubbles
from kb.sources.chats.cursor.places import editor_folders
from kb.sources.chats.cursor.transcripts import folders_by_transcript
from kb.sources.chats.cursor.workspaces import Workspaces
from kb.sources.chats.databases import Database, is_database_with, opened
from kb.sources.chats.keys import keyed
from kb.sources.chats.layout import Found, Layout, Project, reporting
from kb.sources.chats.values import Json, key_of, list_at, object_at, text_at, time_at, title_from

_NAME = "cursor-database"
_PREFIX = "composerData:"
_TOP_BUBBLES = 3


def _names(database: Database) -> Iterator[str]:
    query = f"SELECT key FROM {TABLE} WHERE key > ? AND key < 'composerData;'"
    rows = database.rows(query, _PREFIX) if TABLE in database.tables else ()
    return (text_at(key).removeprefix(_PREFIX) for (key,) in rows)


def _chats(path: Path, project: Project | None, found: Found, *, own_only: bool) -> list[Chat]:
    chats: dict[str, Chat] = {}
    parents: dict[str, str] = {}
    with opened(path, found.problems) as database:
        workspaces = Workspaces(database, path.parent.parent, project, found)

        def is_wanted(folders: tuple[str, ...]) -> bool:
            return not (own_only and folders) or project is None or project.owns_any(folders)

        for name in _names(database):
            if not is_wanted(listed := workspaces.listed.get(name, ())):
                continue
            faults = database.faults
            composer = object_at(database.document(TABLE, _PREFIX + name))
            parents.update((text_at(child), name) for child in list_at(composer, "subagentComposerIds"))
            folders = workspaces.named_in(composer) or listed
            # Many are drafts, in which nothing was sent.
            is_used = list_at(composer, "fullConversationHeadersOnly") or list_at(composer, "conversation")
            # One that is damaged is kept, so that reading it tells of the damage.
            if (is_used or database.faults > faults) and is_wanted(folders):
                is_subagent = name in workspaces.subagents or bool(composer.get("subagentInfo"))
                chats[name] = replace(_chat(path, database, name, composer), folders=folders, is_subagent=is_subagent)
    for name, parent in parents.items():
        if child := chats.get(name):
            inherited = chats[parent].folders if parent in chats else ()
            chats[name] = replace(child, is_subagent=True, folders=child.folders or inherited)
    return sorted(chats.values(), key=lambda chat: chat.started.timestamp() if chat.started else 0)


def _chat(path: Path, database: Database, name: str, composer: Json) -> Chat:
    prompts = (text_at(bubble, "text") for bubble in islice(bubbles_of(database, name, composer), _TOP_BUBBLES))
    return Chat(
        tool="cursor",
        id=name,
        layout=_NAME,
        path=str(path),
        version=key_of(composer, version_of_bubbles(database, name, composer)),
        title=title_from(text_at(composer, "name") or next(filter(None, prompts), "")),
        started=time_at(composer, "createdAt"),
    )


def _open(path: Path, project: Project | None) -> list[Chat]:
    found = Found()
    chats = _chats(path, project, found, own_only=False)
    if not chats:
        cause = found.problems[0].message if found.problems else "it holds only drafts"
        raise Unreadable(f"{path} is unsupported: {cause}.")
    if project is None:
        return chats
    if own := [chat for chat in chats if project.owns_any(chat.folders)]:
        return own
    # A copy from another machine has other paths. It is taken whole unless that would mix projects.
    if len({chat.folders for chat in chats if not chat.is_subagent}) > 1:
        raise Unreadable(f"{path} holds conversations of several folders, and none of this project's.")
    return chats


def _read(chat: Chat, problems: list[Problem]) -> Iterator[Turn]:
    with opened(chat.path, problems) as database:
        composer = object_at(database.document(TABLE, _PREFIX + chat.id))
        yield from keyed(chat, turns_of(bubbles_of(database, chat.id, composer), is_subagent=chat.is_subagent))


def _find(project: Project, found: Found) -> None:
    for path in (folder / "globalStorage" / "state.vscdb" for folder in editor_folders()):
        found.places.append(str(path))
        with reporting(path, found.problems):
            chats = _chats(path, project, found, own_only=True) if path.exists() else []
            # A row that names no folder may still have a transcript, whose place does.
            placed = {} if all(chat.folders for chat in chats) else folders_by_transcript(project)
            chats = [replace(chat, folders=chat.folders or placed.get(chat.id, ())) for chat in chats]
            found.chats += [chat for chat in chats if chat.folders]


COMPOSERS = Layout(
    name=_NAME,
    recognises=lambda sample: is_database_with(sample, lambda database: any(_names(database))),
    open=_open,
    read=_read,
    find=_find,
)
