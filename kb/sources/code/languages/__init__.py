"""One entry for each grammar whose symbols are indexed."""

from kb.sources.code.grammars import language_of
from kb.sources.code.languages.c import CPP, C
from kb.sources.code.languages.csharp import CSHARP
from kb.sources.code.languages.go import GO
from kb.sources.code.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from kb.sources.code.languages.jvm import JAVA, KOTLIN
from kb.sources.code.languages.language import Language
from kb.sources.code.languages.php import PHP
from kb.sources.code.languages.python import PYTHON
from kb.sources.code.languages.ruby import RUBY
from kb.sources.code.languages.rust import RUST
from kb.sources.code.languages.swift import SWIFT

LANGUAGES: dict[str, Language] = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "typescript": TYPESCRIPT,
    "tsx": TSX,
    "go": GO,
    "java": JAVA,
    "csharp": CSHARP,
    "rust": RUST,
    "kotlin": KOTLIN,
    "php": PHP,
    "ruby": RUBY,
    "swift": SWIFT,
    "c": C,
    "cpp": CPP,
}


def entry_for(path: str) -> Language:
    return LANGUAGES[language_of(path) or ""]
