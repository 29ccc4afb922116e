"""What the author asks for."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kb.base.errors import KbError, Unreadable
from kb.base.limits import read_up_to
from kb.base.redaction import redact_tokens
from kb.base.text import decode_text, printable
from kb.index.terms import phrase_terms, small_terms
from kb.records.ids import make_id

# The title of an account of every service.
WHOLE_SYSTEM = "The system as it stands"
_MOST_PRD_BYTES = 200_000
_MOST_TITLE_LETTERS = 200
# Any feature is asked for in these words, and code is full of them.
_ASKING_WORDS = """
    let allow add support enable offer give make show use new feature user customer shopper people implement introduce
    put provide need want able up out per via more than service system
"""


@dataclass(frozen=True)
class Request:
    title: str
    # The text of the requirements.
    prd: str = ""
    services: tuple[str, ...] = ()
    pattern: str | None = None
    existing: bool = False

    def __post_init__(self) -> None:
        if not self.title:
            raise KbError("A spec needs a title.", 'For example: kb spec new "Add refunds"')
        if len(self.title) > _MOST_TITLE_LETTERS:
            raise KbError(f"A title has at most {_MOST_TITLE_LETTERS} letters.", "Give the rest with --prd FILE.")

    @cached_property
    def id(self) -> str:
        """The same title gives the same spec, in every clone."""
        origin = f"{'existing' if self.existing else 'spec'} {self.title.casefold()}"
        # A title with no Latin letter would get the id of a nameless decision.
        is_nameless = make_id(self.title, origin) == make_id("", origin) and "decision" not in self.title.casefold()
        return make_id("spec" if is_nameless else self.title, origin)


def telling_words(text: str) -> dict[str, str]:
    """The words that set a feature apart, by their stems."""
    dull = small_terms() | set(phrase_terms(_ASKING_WORDS))
    words = {" ".join(phrase_terms(word)): word for word in re.findall(r"\w+", text)}
    return {stem: word for stem, word in words.items() if stem and stem not in dull and not stem.isdigit()}


def read_prd(path: Path) -> str:
    try:
        data = read_up_to(path, _MOST_PRD_BYTES)
        if len(data) > _MOST_PRD_BYTES:
            raise KbError(f"{path} is larger than {_MOST_PRD_BYTES // 1000} kB.", "Give the part on this feature.")
        text = printable(redact_tokens(decode_text(data))).strip()
    except OSError as error:
        raise KbError(f"Cannot read {path}: {error.strerror}.") from error
    except Unreadable as error:
        raise KbError(f"{path}:{error.line}: {error.message}", "Save it as Markdown or plain text.") from error
    if not text:
        raise KbError(f"{path} is empty.")
    return text
