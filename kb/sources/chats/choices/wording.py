"""Cuts and tidies the words of a chat."""

import re

from kb.sources.chats.choices.choice import TITLE_LETTERS
from kb.sources.chats.quotes import QUOTE_LETTERS

# What may open a reply without adding to it.
ASSENT = (
    r"(?:yes|yeah|yea|yep|yup|sure|ok|okay|alright|agreed|great|good|cool|perfect|right|no|nah|hmm+|well|so|and|then"
    r"|actually|please|sounds good|makes sense)\b[\s,.!:—–-]{0,6}+"
)
# A question whose one group is what "yes" agrees to.
PROPOSAL = re.compile(
    r"(?i)(?:sh(?:ould|all) (?:we|I)|(?:(?:do (?:we|you) )?want|would you like)(?: me| us)? to) ((?:(?! or ).)+)\?"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!etc\.)(?<!^\d\.)\s+")
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those it its them they we i you our my your us to of in on at for with as is are be
        and or but so then now just also too here there one ones all both some any do does did go use using keep make
        let lets s ll please ok okay yes yeah first second third last other same new old way thing things approach
        option options plan fix change changes solution suggestion recommendation version idea instead what which how
        should would will can by from into up out again back current existing simple simpler right proper properly
        no not only have has had like want suggested proposed recommended said something everything whatever""",
    )
)
_PREFERENCE = re.compile(
    r"(?i)[(\[](?:my |strongly )?(?:recommend|prefer|simplest|easiest)[^()\[\]]{0,40}[)\]]"
    r"|[-—–] recommended\W{0,4}$|\bbest fit\W{0,4}$"
)
_ORDERS = {
    f"{verb.removesuffix('e')}ing": verb
    for verb in re.findall(r"\w+", "use go stick switch migrate keep store move add replace make remove adopt return")
}
_PICTURES = re.compile("[\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]")


def any_phrase(*patterns: str) -> re.Pattern[str]:
    """Matches whole words, in either case."""
    return re.compile(rf"(?i)\b(?:{'|'.join(patterns)})(?!\w)")


def plain(text: str) -> str:
    """On one line, without emphasis, links, or a mark of what the assistant preferred."""
    text = re.sub(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)", r"\1", text)
    text = re.sub(r"(`[^`\n]{1,300}`|\*{3}(?![\w*])|/\*\*(?![\w`]))|\*\*", lambda found: found[1] or "", text)
    return " ".join(_PICTURES.sub("", _PREFERENCE.sub("", text)).split())


def shortened(text: str, letters: int) -> str:
    """Ends at a sentence or a clause, where one is near."""
    if len(text) <= letters:
        return text
    head = text[:letters]
    for mark in (". ", "; ", " — ", " (", ", "):
        if (end := head.rfind(mark)) > letters // 2:
            return head[: end + (mark == ". ")]
    return head[: letters - 1].rsplit(" ", 1)[0] + "…"


def quoted(text: str) -> str:
    """The start of the text, unchanged."""
    return shortened(text.strip(), QUOTE_LETTERS).removesuffix("…")


def capitalised(text: str) -> str:
    """A name from the code keeps its spelling."""
    return text[0].upper() + text[1:] if re.match(r"[a-z][a-z'’]*(?:[ ,:]|$)", text) else text


def as_order(text: str) -> str:
    """Turns "using Redis" into "use Redis"."""
    verb, _, rest = text.partition(" ")
    return f"{_ORDERS[verb]} {rest}" if verb in _ORDERS else text


def as_title(text: str) -> str:
    return shortened(capitalised(text), TITLE_LETTERS).rstrip(" .!:;,")


def as_sentence(text: str) -> str:
    text = capitalised(text.strip().rstrip(" :;,—–-"))
    return text if not text or text.rstrip('"”')[-1:] in ".!?…" else f"{text}."


def sentences(text: str) -> list[str]:
    return [part.strip() for line in text.split("\n") for part in _SENTENCE_END.split(line.strip()) if part.strip()]


def terms(text: str) -> frozenset[str]:
    """The words that name something."""
    return frozenset(re.findall(r"\w+(?:\.\d+)*", text.lower())) - _FILLERS
