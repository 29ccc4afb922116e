"""Hides what is a credential by its own shape: a provider's token, or a run of random letters."""

import re
from functools import cache
from typing import Any

from kb.base.redaction import MASK, TOKEN_PREFIX

# The letters of an escape, such as `\n` or `%20`, are no part of the token that follows it.
_LONG_RUN = re.compile(r"(\\[nrt]|%[0-9A-F]{2}|(?<![A-Za-z0-9+/_.=-]))([A-Za-z0-9+/_.=-]{16,})")
_PREFIXED = re.compile(
    rf"(?<![A-Za-z0-9])(?:{TOKEN_PREFIX}|xapp-|hf_|npm_(?![a-z]+_)|pypi-|whsec_|dop_v1_|shpat_)[\w-]{{16,}}"
)
_JWT = re.compile(r"(?<![\w-])eyJ[\w=-]{8,}+(?:\.[\w=-]++){0,4}")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SEGMENT = re.compile("[A-Za-z0-9]+")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORD = re.compile(r"(?i)(?=[a-z]*[aeiouy])(?![a-z]*[^aeiouy]{5})(?![a-z]*q[^ul])[a-z]{3,}")
_HEX = re.compile("[0-9a-f]+|[0-9A-F]+")
_TIME_OR_ULID = re.compile(r"\d{8}T\d{4,9}Z?|01[0-9A-HJKMNP-TV-Z]{24}")
_COMMIT_LETTERS = (40, 64)
_RANDOM_LETTERS = 18
_RANDOM_BITS = 3.0


def hide_tokens(text: str) -> str:
    return _LONG_RUN.sub(lambda found: found[1] + _hidden(found[2]), text)


def _hidden(run: str) -> str:
    run = _providers().sub(MASK, _JWT.sub(MASK, run))
    run = _PREFIXED.sub(lambda found: found[0] if _reads_as_words(found[0]) else MASK, run)
    return re.sub(r"[\w+/-]{20,}(?:=+(?![\w+/]))?", lambda found: _without_random(found[0]), run)


@cache
def _providers() -> Any:
    """The detector's patterns alone. Its scanner would read settings, obey pragmas and try secrets on the network."""
    import re2
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    patterns = [
        f"(?{'i' if pattern.flags & re.IGNORECASE else ''}:{pattern.pattern})"
        for detector in get_mapping_from_secret_type_to_class().values()
        if detector.__name__ != "JwtTokenDetector"
        for pattern in getattr(detector, "denylist", ())
        # Those that look at a name before the value, or at other lines, have no use within one run.
        if not re.search(r"\(\?<?[=!]|\\n|\\s\\S|\.\{", pattern.pattern) and not pattern.flags & re.VERBOSE
    ]
    return re2.compile("|".join(patterns))


def _reads_as_words(token: str) -> bool:
    return all(re.fullmatch(r"[a-z]{1,15}\d?|v?\d{1,3}", part) for part in re.split("[-_]", token))


def _without_random(token: str) -> str:
    """The folders or the prefix around a random part stay."""
    plain = _UUID.sub(lambda found: "-" * len(found[0]), token)
    odd = [segment for segment in _SEGMENT.finditer(plain) if not _is_ordinary(segment[0])]
    letters = "".join(segment[0] for segment in odd)
    if len(letters) < _RANDOM_LETTERS or max(len(segment[0]) for segment in odd) < 8:
        return token
    from detect_secrets.plugins.high_entropy_strings import calculate_shannon_entropy

    if calculate_shannon_entropy(letters, "".join(set(letters))) < _RANDOM_BITS:
        return token
    before, after = token[: odd[0].start()], token[odd[-1].end() :]
    return before + MASK + after.rstrip("=")


def _is_ordinary(segment: str) -> bool:
    if segment.isdigit() or _TIME_OR_ULID.fullmatch(segment):
        return True
    if _HEX.fullmatch(segment):
        return len(segment) < 32 or len(segment) in _COMMIT_LETTERS
    pieces = _PIECE.findall(segment)
    if len(pieces) <= 2 and len(segment) <= 12:
        return True
    in_words = sum(len(piece) for piece in pieces if len(piece) < 20 and _WORD.fullmatch(piece))
    changes = sum(piece.isdigit() for piece in pieces)
    return in_words >= 0.55 * len(segment) and len(segment) >= 2.8 * len(pieces) and changes <= 1 + len(segment) // 14
