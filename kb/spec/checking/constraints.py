"""What the author's constraints rule out, as far as their words are plain."""

import re
from typing import NamedTuple

from kb.records.graph import Node
from kb.spec.checking.draft import Draft, Sentence
from kb.spec.checking.reality import Reality

_CHANGE = r"(?:chang|touch|modif|edit|alter)\w*"
_HANDS_OFF = re.compile(
    rf"(?i)(?:not|n['’]t|never|no|without) {_CHANGE}(?: to| in)? (?P<after>[^;]+)"
    rf"|(?<![^;])(?P<before>[^;]+?) (?:(?:must|may|shall|should|will|does|is|can) ?not (?:to )?(?:be )?{_CHANGE}"
    r"|(?:must )?(?:is|are|stays?|remains?) (?:frozen|unchanged|untouched|as it is))\W*$"
)


class Frozen(NamedTuple):
    """By a service's name, or a file's path."""

    name: str
    constraint: Sentence


def frozen(draft: Draft, reality: Reality) -> list[Frozen]:
    """Only what is frozen as a whole. "Do not change the API of orders" leaves the service open."""
    found = []
    for sentence in (one for one in draft.sentences if one.role == "constraints"):
        if hands_off := _HANDS_OFF.search(sentence.text):
            for words in re.split(r",|\b(?:and|n?or)\b", hands_off["after"] or hands_off["before"]):
                name = re.sub(r"(?i)^the ", "", words.strip(" .*")).replace("`", "")
                part: Node | None = reality.part(name)
                found += [Frozen(one, sentence) for one in ([part.name] if part else reality.files_called(name))]
    return found
