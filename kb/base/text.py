"""Turns the bytes that editors save into text, and text into something safe to print."""

import codecs
import re
import unicodedata
from collections.abc import Sequence

from kb.base.errors import Unreadable

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def decode_as_saved(data: bytes) -> tuple[str, str]:
    """The text, with its byte-order mark and line endings as they are, and the encoding that it was saved in."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _guess_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable("the file is not UTF-8, UTF-16 or Windows-1252 text", line) from error
    if "\0" in text:
        raise Unreadable("the file is binary, not text", text.count("\n", 0, text.index("\0")) + 1)
    return text, encoding


def encode_as_saved(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        # UTF-8 holds what the old encoding cannot.
        return text.encode()


def decode_text(data: bytes) -> str:
    """The same text however it was saved: no byte-order mark, LF line endings, composed accents."""
    text, _ = decode_as_saved(data)
    return unicodedata.normalize("NFC", unix_lines(text.lstrip("\ufeff")))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Stored text must not steer a terminal, so its control codes become replacement marks."""
    return re.sub(_CONTROLS, "\ufffd", text)


def clipped(text: str, letters: int) -> str:
    """On one line. An ellipsis marks a cut."""
    line = " ".join(text[: letters * 4].split())
    if len(line) <= letters and len(text) <= letters * 4:
        return line
    return f"{line[:letters].rsplit(' ', 1)[0]} …"


def counted(count: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def first_few(names: Sequence[str], most: int, separator: str = ", ") -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def _guess_encoding(data: bytes) -> str:
    # Without a mark, UTF-16 shows itself by the zero half of each ASCII character.
    even, odd = data[0:2048:2], data[1:2048:2]
    if odd.count(0) > len(odd) // 3 and even.count(0) <= len(even) // 20:
        return "utf-16-le"
    if even.count(0) > len(even) // 3 and odd.count(0) <= len(odd) // 20:
        return "utf-16-be"
    # A stray byte among well-formed UTF-8 is damage, and reading it all as Windows-1252 would garble the rest.
    lenient = data.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd") - data.count("\ufffd".encode())
    well_formed = len(lenient) - len(lenient.encode("ascii", "ignore")) - damaged
    return "cp1252" if damaged > well_formed else "utf-8"
