"""The messages of one conversation in the editor's database."""

from collections.abc import Iterable, Iterator

from kb.sources.chats.conversation import Turn
from kb.sources.chats.cursor.dialogue import Dialogue, decoded
from kb.sources.chats.databases import Database
from kb.sources.chats.values import Json, key_of, object_at, objects_at, text_at, time_at

TABLE = "cursorDiskKV"

_USER = (1, "user")
_TIMES = (("createdAt",), ("timingInfo", "clientRpcSendTime"), ("timingInfo", "clientStartTime"))
# Some of the timings count from the start of the program, and not from 1970.
_EARLIEST_YEAR = 2020


def bubbles_of(database: Database, name: str, composer: Json) -> Iterator[Json]:
    """Those that the conversation lists. The database also keeps the ones that an edit or a rewind discarded."""
    headers = objects_at(composer, "fullConversationHeadersOnly")
    if not headers:
        yield from objects_at(composer, "conversation")
    for header in headers:
        bubble = text_at(header, "bubbleId")
        stored = object_at(database.document(TABLE, f"bubbleId:{name}:{bubble}"))
        if stored := stored or object_at(composer, "conversationMap", bubble):
            yield header | stored
        else:
            database.report(f"conversation {name} lists messages that cannot be found")


def version_of_bubbles(database: Database, name: str, composer: Json) -> str:
    """A row that is saved again gets a new number. The last bubble may also grow where it is."""
    query = f"SELECT count(*), max(rowid) FROM {TABLE} WHERE key > ? AND key < ?"
    rows = list(database.rows(query, f"bubbleId:{name}:", f"bubbleId:{name};"))
    last = objects_at(composer, "fullConversationHeadersOnly")[-1:]
    return key_of(rows, *(database.content(TABLE, f"bubbleId:{name}:{text_at(one, 'bubbleId')}") for one in last))


def turns_of(bubbles: Iterable[Json], *, is_subagent: bool = False) -> Iterator[Turn]:
    dialogue = Dialogue(is_subagent=is_subagent)
    for bubble in bubbles:
        times = (time for place in _TIMES if (time := time_at(bubble, *place)) and time.year >= _EARLIEST_YEAR)
        dialogue.time = next(times, dialogue.time)
        text = text_at(bubble, "text") or text_at(bubble, "rawText")
        if bubble.get("type") in _USER:
            is_typed, builds_plan = not bubble.get("isSimulatedMsg"), bool(bubble.get("isPlanExecution"))
            yield from dialogue.prompt(text, is_typed=is_typed, builds_plan=builds_plan)
        elif not bubble.get("isThought"):
            yield from dialogue.reply(text)
        call = object_at(bubble, "toolFormerData")
        if tool := text_at(call, "name"):
            arguments = object_at(decoded(call.get("rawArgs"))) | object_at(decoded(call.get("params")))
            yield from dialogue.call(tool, arguments, decoded(call.get("result")))
