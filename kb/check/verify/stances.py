"""Reads from a decision's words which technologies it chose, and which it turned down."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, get_args

from kb.check.verify.mentions import Mention, mentions_in
from kb.check.verify.subjects import Subject
from kb.check.verify.technologies import Name, Technology, key_of
from kb.records.fields import REJECTED
from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.languages import role_of

# The strongest first. `banned` is to go, or never to come. `passed-over` lost for this one purpose. `assumed` is
# built on without a word of choice, and `named` only occurs.
Verdict = Literal["chosen", "banned", "passed-over", "assumed", "named"]


class Stance(NamedTuple):
    technology: Technology
    verdict: Verdict
    words: str
    # The words go on to say for what, as in "not Redis for sessions".
    is_limited: bool = False
    by_model: bool = False

    @property
    def is_for(self) -> bool:
        return self.verdict in ("chosen", "assumed")

    @property
    def is_against(self) -> bool:
        return self.verdict in ("passed-over", "banned")


_LONGEST_SENTENCE = 1200
_USE = r"(?:us(?:e|ing)|adopt(?:ing)?|add(?:ing)?|introduc(?:e|ing)|import(?:ing)?|(?:depend|rely)(?:ing)? on|need)"
_FILLER = (
    r"(?:(?:the|an?|any|our|all|both|plain|existing|current|managed|apache|amazon|aws|google|option \w+:"
    r"|library|package|de|du|l[ae]|librairie|bibliothèque)\s+)*"
)


def _cue(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|\W)(?:{words})\s*{_FILLER}$", re.IGNORECASE)


# What stands just before a name. The first that fits counts.
_CUES: tuple[tuple[Verdict, re.Pattern[str]], ...] = (
    (
        "banned",
        _cue(
            rf"(?:not|\w+n['’]t|cannot|never|no longer|stop(?:ped)?|avoid)(?: to| be)? {_USE}|avoid|forbid"
            r"|(?:remov|replac|retir|deprecat)(?:e|es|ed|ing)(?: (?:all )?(?:use of|usage of|dependenc\w+ on))?"
            r"|phase out|get rid of|(?:migrat|mov|switch|transition)\w*(?: [\w-]+){0,3} (?:from|off)"
            r"|bann?(?:ed)?|drop(?:s|ped|ping)?|abandon\w*|supprimer|remplacer"
        ),
    ),
    (
        "passed-over",
        _cue(
            rf"(?:instead of|rather than|in place of|as opposed to|decided against|without)(?: {_USE})?|not|no|nor"
            r"|reject(?:ed|s)?:?|ruled? out|(?:cho[os]\w+|prefer\w*|pick\w*|select\w*|favou?r\w*)\b.{1,80} over"
            r"|discarded|defer|postpone|au lieu de|plutôt que|(?:an)?statt|en (?:lugar|vez) de|em vez de"
        ),
    ),
    (
        "chosen",
        _cue(
            r"us(?:e|es|ing)|adopt\w*|choos(?:e|ing)|chose|chosen(?: option)?:?|pick(?:ed)?|select(?:ed)?|prefer|keep"
            r"|introduce|(?:go|going|went|stay|stick|continue) with|(?:standardi[sz]\w+|buil[dt]|settled) on"
            r"|(?:migrat|mov|switch)\w*(?: [\w.-]+){0,4} to|replac\w+ .{1,60} (?:with|by)"
            r"|in favou?r of|makes? use of|utili[sz]\w+|usar"
        ),
    ),
)
_PREPOSITION = _cue("in|on|with|via|through|by|to|avec")
_BUILDS_ON = _cue(r"^|\S[:(—]|(?:us(?:e|es|ing)|in|on|with|via|through|by|against|run)(?: [\w-]+)?")
_MISGIVING = re.compile(
    r"\b(?:not|no|never|lacks?|too|but|however|was|were|old|legacy|currently|away|remov\w+|replac\w+|migrat\w+)\b|n['’]t",
    re.IGNORECASE,
)
_TURNED_DOWN = re.compile(
    r"\s*(?:,? which )?(?:is|are|was|were|ha(?:s|ve) been|will be)(?: also| therefore)? "
    r"(?:(?P<ban>banned|forbidden|not allowed|removed|replaced|dropped|no longer used)"
    r"|rejected|discarded|ruled out|not (?:chosen|selected|adopted)|considered,? (?:but|and rejected))"
    r"|\s*(?P<must>(?:must|will|shall|should) not be used)",
    re.IGNORECASE,
)
_TAKEN = re.compile(r"[\w .]{0,12}?\b(?:(?:is|was|has been) (?:chosen|selected|adopted)|will be used)\b")
_LOOKS_BACK = re.compile(r"\b(?:rejected|ruled out|decided against|discarded|we (?:will not|won['’]t) use)\b", re.I)
_HEDGE = re.compile(
    r"\b(?:may|might|could|would|if|unless|later|future|eventually|e\.g|such as|like|for example|either|consider"
    r"|previously|currently|originally|whether|until|once)\b",
    re.IGNORECASE,
)
_KIND = r"(?:\s+(?:v?\d[\w.+]*|library|package|gem|crate|framework|client|driver|database|server|cluster|broker|orm))*"
_JOINS = re.compile(rf"{_KIND}\s*(?:[,+/&]|,? ?(?:and|or|nor))\s*{_FILLER}", re.IGNORECASE)
# Any other word after a name makes it a feature of the thing, as in "PostgreSQL enums".
_STANDS_ALONE = re.compile(
    rf"{_KIND}(?:\s*(?:$|[^\w\s'’-])|\s+(?:-|(?:and|or|nor|for|as|in|to|with|by|because|since|due|instead|rather|over"
    r"|but|is|are|was|were|has|have|will|must|which|from|on|at|here|any\w*|everywhere|again|usage|pour|comme)\b))",
    re.IGNORECASE,
)
_LIMITS = re.compile(
    rf"{_KIND}\s+(?:for|as|in|to|on|at|from)\b(?! (?:now|good|favou?r|th(?:is|e) (?:project|repo|code)))"
)
_EXCEPTS = re.compile(r"\b(?:directly|outside|except|new code)\b", re.IGNORECASE)
_OPTION_HEAD = re.compile(r"(?:(?:option|alternative)? ?\w{1,2}[:.)] +)?(.*?)(?:[:.;] | [-–—] | because | \(|$)", re.I)
_BRINGS_IN = r"(?:us(?:e|ing)|adopt(?:ing)?|add|introduce|(?:switch|move|migrate)(?: from \S+)? to)"
_LEADS_OPTION = _cue(r"^|^(?:use|using|adopt|keep|keeping|stay(?:ing)? (?:on|with)|(?:switch|move|migrate) to)")


def stances_of(subject: Subject, names: Mapping[str, Name]) -> list[Stance]:
    """One for each technology. What a decision chose it has not turned down, though a variant of it may have lost."""
    found = list(_in_sentence(_plain(subject.header.title), names, is_title=True))
    opening, _, rest = f"\n{subject.body}".partition("\n## ")
    rejected = f"## {rest}".partition(REJECTED)[2].partition("\n## ")[0]
    decided, around = _sections(subject.excerpt.text) if subject.excerpt else ("", "")
    said = [*_sentences(opening), *_sentences(decided)]
    said += [quote for source in subject.header.sources for quote in _sentences(source.quote or "")]
    found += [stance for sentence in dict.fromkeys(said) for stance in _in_sentence(sentence, names)]
    # The winner may be built from a loser, as Prettier-ESLint is.
    winner = key_of(" ".join([subject.header.title, *(one for one in said[:1] if "chosen option" in one.lower())]))
    options = (stance for line in rejected.split("\n") for stance in _in_option(_plain(line), names))
    kept = {stance.technology for stance in found if stance.is_for}
    for stance in options:
        if key_of(stance.technology.name) not in winner and not (stance.is_limited and stance.technology in kept):
            found.append(stance)
    for sentence in filter(_LOOKS_BACK.search, _sentences(f"{rest}\n\n{around}")):
        found += [stance for stance in _in_sentence(sentence, names) if stance.is_against]
    best: dict[Technology, Stance] = {}
    for stance in sorted(found, key=lambda stance: get_args(Verdict).index(stance.verdict)):
        best.setdefault(stance.technology, stance)
    return list(best.values())


def turned_down_with(proposal: Subject, chosen: list[Stance]) -> Iterator[Stance]:
    """What a rejected proposal would have brought in. A version or a feature of it says nothing of the thing itself."""
    title = _bare(_plain(proposal.header.title))
    for stance in chosen:
        names = "|".join(map(re.escape, stance.technology.aliases or (stance.technology.name,)))
        if found := re.match(rf"{_BRINGS_IN} (?:{names})(?:$|(?P<limit> (?:for|as|to) )| instead of )", title, re.I):
            yield Stance(stance.technology, "passed-over", title, is_limited=bool(found["limit"]))


def _sections(document: str) -> tuple[str, str]:
    """The text under the headings that announce the decision, and the rest."""
    parts: tuple[list[str], list[str]] = ([], [])
    depth = 0
    for line in re.sub(r"(?s)```.*?```|<!--.*?-->", "", document).split("\n"):
        if heading := re.match(r"([#=]+) +(.*)", line):
            role = role_of(heading[2].strip())
            if role or len(heading[1]) <= depth:
                depth = len(heading[1]) if role == "decision" else 0
        parts[not depth].append("" if heading else line)
    return "\n".join(parts[0]), "\n".join(parts[1])


def _sentences(text: str) -> Iterator[str]:
    for block in re.split(r"\n\s*\n|\n(?=\s*(?:[-*+|]|\d+\.) )", text):
        yield from (one[:_LONGEST_SENTENCE] for one in sentences(_plain(block)))


def _plain(text: str) -> str:
    """Backticks stay, as they mark a name. So does a link."""
    text = re.sub(r"\[`?([^\[\]]{1,200}?)`?\](?:\([^()]*\)|\[[^\[\]]*\])", r"`\1`", " ".join(text.split()))
    return re.sub(r"^(?:[-*+]|\d+\.) |~~.*?~~|https?://\S+|\*+|(?<!\w)_+|_+(?!\w)", "", text)


def _lists(text: str, names: Mapping[str, Name]) -> Iterator[tuple[str, list[Mention], str]]:
    """Each run of names that share their verb, with what comes before it and after it."""
    runs: list[list[Mention]] = []
    for mention in mentions_in(text, names):
        if runs and _JOINS.fullmatch(_bare(text[runs[-1][-1].end : mention.start])):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    for run in runs:
        yield _bare(text[: run[0].start]), run, _bare(text[run[-1].end :])


def _bare(text: str) -> str:
    return re.sub('[`"“”]', "", text)


def _in_sentence(text: str, names: Mapping[str, Name], *, is_title: bool = False) -> Iterator[Stance]:
    runs = list(_lists(text, names))
    sure = [one.technology for _, run, _ in runs for one in run if not one.is_doubtful]
    for before, run, after in runs:
        verdict = _verdict(before, after, is_title=is_title)
        stands_alone = bool(_STANDS_ALONE.match(after))
        for mention in run:
            is_whole = stands_alone or mention is not run[-1]
            is_plain = text[mention.start].isupper() or re.search(rf"(?:{_USE}|instead of|than|though) $", before, re.I)
            is_object = (
                verdict not in ("named", "assumed") and is_whole and is_plain and (before or mention.technology.family)
            )
            if mention.is_doubtful and not (is_object or any(map(mention.technology.rivals, sure))):
                if verdict == "chosen" and is_plain and mention.technology.family:
                    yield Stance(mention.technology, "assumed", text)
            elif verdict not in ("banned", "passed-over") or (is_whole and not _EXCEPTS.search(after)):
                is_limited = bool(_LIMITS.match(after)) or bool(re.search(r"\b(?:no|not|without) $", before, re.I))
                yield Stance(mention.technology, verdict, text, is_limited)


def _verdict(before: str, after: str, *, is_title: bool) -> Verdict:
    # The columns of a table may stand for winners or for losers.
    is_row = before.startswith("|") or f"{before}{after}".count(" — ") > 1
    if is_row or after.endswith("?"):
        return "named"
    if _TAKEN.match(after) and not re.search(r"\b(?:if|no|neither|nor)\b", before, re.I):
        return "chosen"
    if _HEDGE.search(before.rpartition(";")[2]):
        return "named"
    if turned_down := _TURNED_DOWN.match(after):
        return "banned" if turned_down["ban"] or turned_down["must"] else "passed-over"
    if re.search(r"\bconsidered $", before) and re.search(r"\bbut\b", after):
        return "passed-over"
    if re.search(r"(?:though|while) $", before, re.I) and re.match(r" (?:was|were)(?: \w+)? considered", after):
        return "passed-over"
    if re.search(r"\b(?:rejected|alternatives?)\b[^.;]*:.*\w", before, re.I):
        return "named"
    if verdict := next((verdict for verdict, cue in _CUES if cue.search(before[-160:])), None):
        return verdict
    if before.endswith(" over ") and is_title:
        return "passed-over"
    if is_title and (not before or _PREPOSITION.search(before)) and " vs" not in after:
        return "chosen"
    is_built_on = is_title or _BUILDS_ON.search(before)
    return "assumed" if is_built_on and not _MISGIVING.search(f"{before} {after}") else "named"


def _in_option(line: str, names: Mapping[str, Name]) -> Iterator[Stance]:
    """Only an option that is the technology itself rejects it. Its objection may name the winner."""
    head = _OPTION_HEAD.match(line)
    for before, run, after in _lists(head[1] if head else "", names):
        is_qualified = not _LEADS_OPTION.search(before)
        if (not is_qualified or len(before.split()) == 1) and _STANDS_ALONE.match(after):
            for mention in run:
                if not mention.is_doubtful or not after.strip(" .") or mention.technology.family:
                    is_limited = is_qualified or bool(re.search(r"\w", re.sub(f"^{_KIND}", "", after)))
                    yield Stance(mention.technology, "passed-over", line, is_limited)
