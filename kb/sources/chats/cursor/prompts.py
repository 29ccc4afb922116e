"""Takes a message that Cursor sent in the user's name apart."""

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

import dateutil.parser

_OPENING = re.compile(r"\s*(?:\[Image\]\s*)*<([a-z]+(?:[_-][a-z]+)+|timestamp|rules|task|uploads)(?: [^<>]*)?>")
_QUERY, _QUERY_END = "<user_query>", "</user_query>"
_TIMESTAMP = re.compile(r"<timestamp>([^<(]{1,80})\(UTC(?:([+-])(\d\d?)(?::?(\d\d))?)?\)</timestamp>\s*")


class Prompt(NamedTuple):
    text: str
    # What Cursor put around it.
    context: str
    is_wrapped: bool
    time: datetime.datetime | None


def taken_apart(message: str) -> Prompt:
    # Blocks are passed over whole, since an attached file may itself speak of the tag.
    start = 0
    while (block := _OPENING.match(message, start)) and block[1] != "user_query":
        end = message.find(closing := f"</{block[1]}>", block.end())
        if end < 0:
            break
        start = end + len(closing)
    before, wrapper, rest = message[start:].partition(_QUERY)
    if wrapper:
        text, _, after = rest.rpartition(_QUERY_END) if _QUERY_END in rest else (rest, "", "")
        context = message[:start] + before + after
    else:
        text, context = before, message[:start]
    return Prompt(text.strip(), _TIMESTAMP.sub("", context), bool(wrapper), _time_in(context))


def _time_in(context: str) -> datetime.datetime | None:
    """A stamp that cannot be parsed counts as none, and the prompt gets the time of the turn before it."""
    with suppress(ValueError, OverflowError):
        if stamp := _TIMESTAMP.search(context):
            offset = datetime.timedelta(hours=int(stamp[3] or 0), minutes=int(stamp[4] or 0))
            local = dateutil.parser.parse(stamp[1], ignoretz=True).replace(tzinfo=datetime.UTC)
            return local + offset if stamp[2] == "-" else local - offset
    return None
