"""One entry for each grammar whose symbols are indexed."""

from kb.sources.code.grammars import language_of
from kb.sources.code.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from kb.sources.code.languages.language import Language
from kb.sources.code.languages.python import PYTHON

LANGUAGES: dict[str, Language] = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "typescript": TYPESCRIPT,
    "tsx": TSX,
}


def entry_for(path: str) -> Language:
    return LANGUAGES[language_of(path) or ""]
