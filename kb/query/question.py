"""What a question asks for. It is always plain text: no character in it is syntax."""

import re

from kb.base.audience import worded
from kb.base.errors import KbError
from kb.base.text import printable
from kb.index.terms import phrase_terms, question_terms
from kb.records.numbers import number_key

_MOST_TERMS = 64
_MOST_IDENTIFIERS = 8
_AROUND_A_WORD = "\"'`“”‘’()[]<>,;:?!¿¡"
_IDENTIFIER = re.compile(r"\w[._/:=@]+\w|\w_|_\w|[a-z][A-Z]|^--?\w|\w[+#]|[A-Za-z]-?\d|\w-\w+-\w")
_NUMBER = re.compile(r"\b[A-Za-z][A-Za-z-]*[ #]?\d+\b")


class Question:
    def __init__(self, text: str) -> None:
        self.text = " ".join(printable(" ".join(text.split())).split())
        if not self.text:
            hint = worded("`kb list` shows every record.", for_agent="Give some words to search for.")
            raise KbError("There is nothing to search for.", hint)
        words = [word.strip(_AROUND_A_WORD).rstrip(".") for word in self.text.split()]
        self.terms = question_terms(self.text)[:_MOST_TERMS]
        self.phrase = phrase_terms(self.text)[:_MOST_TERMS]
        self.is_one_word = len(words) == 1
        # Names from code, which are meant letter for letter.
        self.identifiers = [word for word in dict.fromkeys(words) if _IDENTIFIER.search(word)][:_MOST_IDENTIFIERS]
        # The whole question as an id, a path or a team's number, and the numbers and ids inside it.
        self.as_names = [self.text.lower(), number_key(self.text)]
        self.names_within = [*map(number_key, _NUMBER.findall(self.text)), *map(str.lower, self.identifiers)]
