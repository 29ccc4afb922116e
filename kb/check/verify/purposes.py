"""Whether code uses a technology for the very purpose that a decision denied it."""

import re
from pathlib import PurePosixPath

from kb.check.verify.subjects import Subject
from kb.check.verify.technologies import Technology
from kb.check.verify.usage import Use
from kb.index.terms import name_words, phrase_terms, small_terms

_PURPOSE = re.compile(
    r"^(?:store|keep|cache|queue|send|run|put) (?P<kept>.+?) (?:in|on|through|via|with) "
    r"|\bfor (?P<served>.+?)(?:,| instead of| rather than| over | not |$)",
    re.IGNORECASE,
)


def serves_purpose(use: Use, subject: Subject, technology: Technology) -> bool:
    """By the importing file's path. For a store of many uses only its name counts: `orders/cache.py` is no order."""
    found = _PURPOSE.search(subject.header.title)
    if not found or use.how != "import":
        return False
    purpose = set(phrase_terms(found["kept"] or found["served"])) - small_terms()
    place = PurePosixPath(use.path).stem if technology.has_many_purposes else use.path
    return bool(purpose) and purpose <= set(phrase_terms(name_words(place)))
