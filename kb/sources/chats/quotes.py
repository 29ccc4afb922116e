"""Checks that a quote stands in its source, and that a person accepted what a model had suggested."""

import re
import unicodedata

QUOTE_LETTERS = 300

_FEWEST_LETTERS = 12
# Only these count. A model that copies a sentence often drops its emphasis, or straightens its quotation marks.
_TOKEN = re.compile(r"[^\W_]+|[<>=+]")
_CLOSING = re.compile(r"[`*_)\]\"”’'.!?。]*")
_OPENING = "`*_([\"“‘'"
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")

_ASSENT = re.compile(
    r"\b(?:y|ye[sap]|yeah|yup|ok|okay|sure|fine|good|great|perfect|right|correct|exactly|agreed?|approved?"
    r"|confirm(?:ed)?|lgtm|sgtm|proceed|makes sense|go (?:ahead|for|with|on)"
    r"|do (?:it|that|this|so|both|them|all)|ship it|let'?s"
    r"|(?:implement|apply|use|take|prefer|like) (?:it|that|this|the|your)"
    r"|option \w|the (?:first|second|third|last|latter)"
    r"|ja|oui|d'accord|s[ií]|vale|sim|да|ок)\b|^\W*\w\W*$|\+1|👍|好|可以|同意|はい|お願い|네|좋",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"^\W*(?:no|nope|nah|nein|non|нет|wait|stop)\b|^\W*(?:不|いいえ|아니)|n't\b|\b(?:not|never|later|maybe|instead)\b",
    re.IGNORECASE,
)
_ASKING = re.compile(r"\W*(?:should|shall|what|which|why|how|is|are|does|do|would it)\b[^.!\n]*\?\W*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?\n]\s+")


def located(quote: str, source: str, fewest_letters: int = _FEWEST_LETTERS) -> str | None:
    """The source's own words for the quote, or None if they are not there. Of one with gaps, its longest part."""
    parts = [part for part in _ELLIPSIS.split(quote) if _TOKEN.search(part)]
    found = [_stretch(part, source) for part in parts]
    if not found or None in found:
        return None
    longest = max(filter(None, found), key=len)
    if len(longest.encode()) < fewest_letters:
        return None
    return longest if len(longest) <= QUOTE_LETTERS else longest[:QUOTE_LETTERS].rsplit(" ", 1)[0]


def accepts(words: str, reply: str) -> bool:
    """Whether the sentence of a person's reply in which `words` stand says yes, and nothing against it."""
    start = reply.find(words)
    opening = _SENTENCE_END.split(reply[:start])[-1]
    closing = _SENTENCE_END.split(f"{words[-1:]}{reply[start + len(words) :]} ")[0][1:]
    sentence = f"{opening}{words}{closing}".replace("’", "'")
    return bool(_ASSENT.search(words)) and not _REFUSAL.search(sentence) and not is_question(words)


def is_question(quote: str) -> bool:
    """A request, such as "can you use Redis?", is none."""
    return bool(_ASKING.fullmatch(quote))


def _stretch(quote: str, source: str) -> str | None:
    tokens = list(_TOKEN.finditer(source))
    there, wanted = [_folded(token[0]) for token in tokens], list(map(_folded, _TOKEN.findall(quote)))
    for first in (place for place, token in enumerate(there) if token == wanted[0]):
        if there[first : first + len(wanted)] == wanted:
            start, end = tokens[first].start(), tokens[first + len(wanted) - 1].end()
            closing = _CLOSING.match(source, end)
            return source[len(source[:start].rstrip(_OPENING)) : closing.end() if closing else end]
    # Scripts without spaces have no words to go by.
    return quote.strip() if not quote.isascii() and quote.strip() in source else None


def _folded(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold()
