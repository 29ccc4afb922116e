"""A session is a tree, since a rewind leaves what it undid in the file. This finds the lines that still count."""

from array import array
from collections.abc import Iterable, Sequence

from kb.sources.chats.claude_code.prompts import has_results, parts_of
from kb.sources.chats.values import Json, text_at

_ROOT = 0
_BOOKKEEPING, _PROMPT, _REPLY, _REPEAT = range(4)


def live_lines(lines: Iterable[tuple[int, Json]]) -> bytearray:
    """For each line number, whether the line counts.

    Parallel tool calls and hooks branch too, so a side branch is undone only if it opens with a prompt.
    """
    parents, kinds, leaf = _tree(lines)
    on_trunk = bytearray(len(kinds))
    on_trunk[_ROOT] = True
    while leaf != _ROOT:
        on_trunk[leaf], leaf = True, parents[leaf]
    # Of a line off the trunk, the kind of the first message of its branch.
    openings, live = bytearray(len(kinds)), bytearray(len(kinds))
    for number, kind in enumerate(kinds):
        if not on_trunk[number]:
            openings[number] = openings[parents[number]] or kind
        live[number] = kind != _REPEAT and openings[number] != _PROMPT
    return live


def _tree(lines: Iterable[tuple[int, Json]]) -> tuple[Sequence[int], bytearray, int]:
    """Each line's parent and kind, and the line of the last message."""
    parents, kinds = array("L", [_ROOT]), bytearray(1)
    numbers: dict[int, int] = {}
    previous = leaf = _ROOT
    for number, record in lines:
        parents.extend([_ROOT] * (number + 1 - len(parents)))
        kinds.extend(bytes(number + 1 - len(kinds)))
        if not (uuid := text_at(record, "uuid")):
            continue
        if hash(uuid) in numbers:
            kinds[number] = _REPEAT
            continue
        if record.get("isSidechain"):
            parents[number] = previous
        else:
            kinds[number] = _kind(record)
            parent = text_at(record, "parentUuid") or text_at(record, "logicalParentUuid")
            starts_over = record.get("parentUuid", "") is None and not parent and kinds[number] == _PROMPT
            # Real files name parents that they do not hold. Such a line carries on from the one before it.
            parents[number] = _ROOT if starts_over else numbers.get(hash(parent), previous)
            previous = number
            leaf = number if kinds[number] else leaf
        numbers[hash(uuid)] = number
    return parents, kinds, leaf


def _kind(record: Json) -> int:
    if record.get("type") == "assistant" or has_results(record):
        return _REPLY
    is_prompt = record.get("type") == "user" and any(role != "injected" for role, _ in parts_of(record))
    return _PROMPT if is_prompt else _BOOKKEEPING
