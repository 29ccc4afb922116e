"""A session is a tree, since a rewind leaves what it undid in the file. This finds the records that still count."""

from array import array
from collections.abc import Iterable, Sequence

from kb.sources.chats.claude_code.prompts import has_results, parts_of
from kb.sources.chats.values import Json, object_at, text_at

_ROOT = 0
_BOOKKEEPING, _PROMPT, _REPLY, _REPEAT = range(4)


def live_records(records: Iterable[Json]) -> bytearray:
    """For each record in turn, whether it counts.

    Parallel tool calls and hooks branch too. So a side branch is undone only if it opens with a prompt, and the
    conversation went back to take another way after it.
    """
    parents, kinds, leaf = _tree(records)
    # Of a record on the way to the last message, the next one on that way.
    onward = array("L", [0]) * len(kinds)
    while leaf != _ROOT:
        onward[parents[leaf]], leaf = leaf, parents[leaf]
    # Of any other record, the kind of the first message of its branch.
    openings = bytearray(len(kinds))
    for place in range(1, len(kinds)):
        parent = parents[place]
        if 0 < onward[parent] < place:
            openings[place] = _REPLY
        elif onward[parent] != place:
            openings[place] = openings[parent] or kinds[place]
    return bytearray(kind != _REPEAT and opening != _PROMPT for kind, opening in zip(kinds, openings, strict=True))[1:]


def _tree(records: Iterable[Json]) -> tuple[Sequence[int], bytearray, int]:
    """Each record's parent and kind, and the place of the last message."""
    parents, kinds = array("L", [_ROOT]), bytearray(1)
    # By the uuid's hash, which takes a third of the memory.
    places: dict[int, int] = {}
    previous = leaf = _ROOT
    for place, record in enumerate(records, 1):
        uuid, parent, kind = text_at(record, "uuid"), previous, _BOOKKEEPING
        if uuid and places.setdefault(hash(uuid), place) != place:
            kind = _REPEAT
        elif not record.get("isSidechain") and (uuid or "message" in record):
            kind = _kind(record)
            if named := _parent_of(record):
                # Real files name parents that come later, or never. Such a record carries on from the one before.
                parent = min(places.get(hash(named), previous), previous)
            elif kind == _PROMPT and "parentUuid" in record:
                parent = _ROOT
            previous, leaf = place, place if kind else leaf
        parents.append(parent)
        kinds.append(kind)
    return parents, kinds, leaf


def _parent_of(record: Json) -> str:
    # A compaction of only a part links to where that part begins, and undoes nothing.
    is_partial = object_at(record, "compactMetadata").keys() & {"preservedSegment", "messagesSummarized"}
    return text_at(record, "parentUuid") or ("" if is_partial else text_at(record, "logicalParentUuid"))


def _kind(record: Json) -> int:
    if record.get("type") == "assistant" or has_results(record):
        return _REPLY
    is_prompt = record.get("type") == "user" and any(role != "injected" for role, _ in parts_of(record))
    return _PROMPT if is_prompt else _BOOKKEEPING
