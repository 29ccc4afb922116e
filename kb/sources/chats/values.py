"""Picks values out of JSON that may have any shape. What is missing, or of another type, is empty."""

import datetime
import hashlib
import re
from typing import Any

from kb.base.text import unix_lines
from kb.sources.chats.conversation import TURN_LETTERS

Json = dict[str, Any]

# As seconds this is past the year 5000, and as milliseconds it is 1973.
_LEAST_MILLISECONDS = 1e11
_TITLE_LETTERS = 80
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def value_at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    found = value_at(value, *path)
    if not isinstance(found, str):
        return ""
    # JSON can hold half a surrogate pair, which nothing can encode.
    return found if found.isascii() else found.encode("utf-8", "replace").decode()


def object_at(value: Any, *path: str) -> Json:
    found = value_at(value, *path)
    return found if isinstance(found, dict) else {}


def list_at(value: Any, *path: str) -> list[Any]:
    found = value_at(value, *path)
    return found if isinstance(found, list) else []


def objects_at(value: Any, *path: str) -> list[Json]:
    return [item for item in list_at(value, *path) if isinstance(item, dict)]


def number_at(value: Any, *path: str) -> int | None:
    found = value_at(value, *path)
    return found if isinstance(found, int) and not isinstance(found, bool) else None


def time_at(value: Any, *path: str) -> datetime.datetime | None:
    """In UTC, from ISO text, or from seconds or milliseconds since 1970."""
    found = value_at(value, *path)
    try:
        if isinstance(found, str):
            time = datetime.datetime.fromisoformat(found)
            return time.astimezone(datetime.UTC) if time.tzinfo else time.replace(tzinfo=datetime.UTC)
        if isinstance(found, int | float) and not isinstance(found, bool) and found > 0:
            return datetime.datetime.fromtimestamp(found / (1000 if found > _LEAST_MILLISECONDS else 1), datetime.UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def clip(text: str, letters: int = TURN_LETTERS) -> str:
    """Without outer space, and with an ellipsis where it was cut."""
    text = unix_lines(text.strip())
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def title_from(text: str) -> str:
    return clip(" ".join(text[: 10 * _TITLE_LETTERS].split()), _TITLE_LETTERS)


def is_uuid(text: str) -> bool:
    return bool(_UUID.fullmatch(text))


def key_of(*parts: object) -> str:
    """A turn's key. It is a digest, so nothing that it was made from can be read in it."""
    return hashlib.sha256("\0".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:20]
