"""Cuts and tidies the words of a chat."""

import re

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!etc\.)\s+|\n")
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those it its them they we i you our my your us to of in on at for with as is are be
        and or but so then now just also too here there one ones all both some any do does did go use using keep make
        let lets s ll please ok okay yes yeah first second third last other same new old way thing things approach
        option options plan fix change changes solution suggestion recommendation version idea instead what which how
        should would will can by from into up out again back current existing simple simpler right proper properly""",
    )
)


def plain(text: str) -> str:
    """On one line, without emphasis or a mark of what the assistant preferred."""
    text = re.sub(
        r"(?i)[(\[](?:my |strongly )?(?:recommend|prefer)[^()\[\]]{0,40}[)\]]|[-—–] recommended\W*$", "", text
    )
    text = re.sub(r"\*\*(?=[^*\s])([^*]+)\*\*", r"\1", text)
    return " ".join(re.sub("[\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]", "", text).split())


def shortened(text: str, letters: int) -> str:
    """Ends at a sentence or a clause, where one is near."""
    if len(text) <= letters:
        return text
    head = text[:letters]
    for mark in (". ", "; ", " — ", " (", ", "):
        if (end := head.rfind(mark)) > letters // 2:
            return head[: end + (mark == ". ")]
    return head[: letters - 1].rsplit(" ", 1)[0] + "…"


def capitalised(text: str) -> str:
    """A name from the code keeps its spelling."""
    return text[0].upper() + text[1:] if re.match(r"[a-z][a-z'’-]*(?:[ ,:]|$)", text) else text


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def terms(text: str) -> frozenset[str]:
    """The words that name something."""
    return frozenset(re.findall(r"\w+(?:\.\d+)*", text.lower())) - _FILLERS
