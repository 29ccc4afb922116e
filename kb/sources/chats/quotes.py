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
    r"|do (?:it|that|this|so|both|them|all)|ship it|let'?s (?:do|try|use|go)"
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
_SECOND_THOUGHT = re.compile(r"\W*(?:but,? )?(?:no|wait|actually|forget|never ?mind|on second)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z] )[A-Z]\w+")
_SENTENCE_END = re.compile(r"[.!?][*_`)\"”]*(?=\s|$)|[。！？]|(?=\n[\n\s]*(?:[-*#>\n]|\d+[.)]))|$")


def located(quote: str, source: str, fewest_letters: int = _FEWEST_LETTERS) -> str | None:
    """The source's own words for the quote, or None if they are not there. Gaps in it are filled."""
    start = end = None
    for part in filter(_TOKEN.search, _ELLIPSIS.split(quote)):
        if not (span := _span(part, source, end or 0)):
            return None
        start, end = span[0] if start is None else start, span[1]
    found = source[start:end] if end else ""
    if not found or len(found.encode()) < fewest_letters:
        return None
    return found if len(found) <= QUOTE_LETTERS else found[:QUOTE_LETTERS].rsplit(" ", 1)[0]


def in_whole_sentences(quote: str, source: str) -> str:
    """A fragment can say the opposite of its sentence. Only one too long to quote is left in part."""
    start, end = _sentences_around(quote, source)
    widest_first = (source[start:end], source[start : source.index(quote) + len(quote)], quote)
    return next(text.strip() for text in widest_first if len(text.strip()) <= QUOTE_LETTERS)


def accepts(words: str, reply: str, suggestion: str) -> bool:
    """Whether the sentence of a person's reply in which `words` stand says yes to this, and nothing against it."""
    start, end = _sentences_around(words, reply)
    # What follows "and" is a further wish, and no objection.
    sentence = re.split(r",? and (?=do|n)", reply[start:end].replace("’", "'"))[0].strip()
    names_another = any(name.casefold() not in suggestion.casefold() for name in _NAME.findall(words))
    objects = _REFUSAL.search(sentence) or _SECOND_THOUGHT.match(reply, end) or is_question(sentence)
    return bool(_ASSENT.search(words)) and not (objects or names_another)


def is_question(quote: str) -> bool:
    """A request, such as "can you use Redis?", is none."""
    return bool(_ASKING.fullmatch(quote))


def _sentences_around(quote: str, source: str) -> tuple[int, int]:
    first = source.index(quote)
    ends = [end.end() for end in _SENTENCE_END.finditer(source)]
    return max((end for end in ends if end <= first), default=0), min(end for end in ends if end >= first + len(quote))


def _span(quote: str, source: str, after: int) -> tuple[int, int] | None:
    tokens = list(_TOKEN.finditer(source, after))
    there, wanted = [_folded(token[0]) for token in tokens], list(map(_folded, _TOKEN.findall(quote)))
    for first in (place for place, token in enumerate(there) if token == wanted[0]):
        if there[first : first + len(wanted)] == wanted:
            start, end = tokens[first].start(), tokens[first + len(wanted) - 1].end()
            closing = _CLOSING.match(source, end)
            return len(source[:start].rstrip(_OPENING)), closing.end() if closing else end
    # Scripts without spaces have no words to go by.
    start = -1 if quote.isascii() else source.find(quote.strip(), after)
    return (start, start + len(quote.strip())) if start >= 0 else None


def _folded(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold()
