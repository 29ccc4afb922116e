"""A plan that a person approved, cut down to its title, its approach and its reason."""

import re

from kb.sources.chats.choices.choice import Choice
from kb.sources.chats.choices.chores import is_routine_plan
from kb.sources.chats.choices.plan_outline import Section, outline_of
from kb.sources.chats.choices.wording import (
    any_phrase,
    as_sentence,
    as_title,
    plain,
    quoted,
    sentences,
    shortened,
    terms,
)
from kb.sources.chats.conversation import Turn

_TITLE_FRAME = re.compile(
    r"(?i)^(?:(?:(?:implementation|revised|updated) )?plan(?: ?[:—–-]| for| to) |(?:[A-Z]+-\d+|phase \d+|feature): )+"
    r"|(?: [—–-]|:)?(?: implementation)?(?: plan| implementation)$| \(#\d+\)$"
)
_REASON = re.compile(r"(?i)(?:the )?(?:context|problem|why|motivation|background|root cause|rationale)")
_DECISIONS = re.compile(r"(?i)(?:key )?(?:design |architectur\w+ |technical )?decisions?\b")
_APPROACH = re.compile(r"(?i)(?:(?:the|proposed|recommended|chosen) )?(?:approach|solution|design|strategy)\b")
_SUMMARY = re.compile(r"(?i)(?:summary|overview|goals?|objective|fix|change)$")
_REJECTED = re.compile(r"(?i)(?:alternatives|rejected|options (?:considered|rejected)|not chosen)")
_WORK = re.compile(r"(?i)(?:proposed )?(?:changes|implementation|plan|steps)\b")
_TURNS_TO_APPROACH = any_phrase(
    r"the (?:goal|fix|solution|idea|key insight|user wants)|(?:goal|fix|solution):|this (?:plan|change|feature)",
    r"instead,|we(?:['’]ll| will| need| want| should)",
)
_BULLET = re.compile(r"^(?:[-*+]|\d{1,2}[.)]) +")


def planned(turn: Turn) -> Choice | None:
    outline = outline_of(turn.text)
    decisions, reason, rejected = (outline.find(heading).lines for heading in (_DECISIONS, _REASON, _REJECTED))
    approach = outline.find(_APPROACH).lines or outline.find(_SUMMARY).lines or _approach_in(reason)
    approach = (approach + decisions) or outline.opening.lines
    title = _title(outline.opening.heading, approach)
    if not terms(title) or is_routine_plan(title, turn.text, is_argued=bool(decisions or rejected)):
        return None
    title = title.removeprefix("Fix: ")
    return Choice(
        basis="plan",
        title=as_title(_with_gist(title, approach)),
        decision=_paragraph(approach or [title, *_steps(outline.find(_WORK))], 700),
        why=_paragraph(_before(approach, reason), 500),
        rejected=tuple(shortened(plain(_BULLET.sub("", line)), 200) for line in rejected[:5]),
        quote=_quote(turn.text, approach or [outline.opening.heading]),
        turn=turn,
        confidence=0.7,
        question=title,
    )


def _title(heading: str, approach: list[str]) -> str:
    title = _TITLE_FRAME.sub("", plain(heading[:300]))
    return title if terms(title) - {"implementation", "proposed", "steps", "design"} else _gist(approach)


def _with_gist(title: str, approach: list[str]) -> str:
    """A heading such as "Output filter" names a subject and decides nothing."""
    gist = _gist(approach)
    return f"{title}: {gist}" if len(title.split()) < 4 and terms(gist) - terms(title) else title


def _gist(lines: list[str]) -> str:
    return next(iter(sentences(_paragraph(lines[:1], 300))), "")


def _steps(work: Section) -> list[str]:
    """Not those that only name a file."""
    return [step for step in work.steps or work.lines if step.count(" ") > 2 and step[0] != "`"]


def _approach_in(context: list[str]) -> list[str]:
    """Where no section gives the approach, the context often ends with it."""
    for place, line in enumerate(context):
        for sentence in sentences(line):
            if _TURNS_TO_APPROACH.match(plain(sentence)):
                return [line[line.index(sentence) :], *context[place + 1 :]]
    return [sentence for line in context for sentence in sentences(line) if " should " in sentence][-1:]


def _before(approach: list[str], reason: list[str]) -> list[str]:
    """The reason, without an approach that was found at its end."""
    for place, line in enumerate(reason):
        if approach and line.endswith(approach[0]):
            return list(filter(None, [*reason[:place], line.removesuffix(approach[0])]))
    return reason


def _paragraph(lines: list[str], letters: int) -> str:
    """A list is run into the sentence that opens it."""
    texts = [plain(_BULLET.sub("", line)) for line in lines[:20]]
    # A colon that led to a block of code leads nowhere now.
    opens_list = [bool(_BULLET.match(line)) for line in lines[1:21]] + [False]
    joined = " ".join(
        text if text.endswith(":") and opens else as_sentence(text)
        for text, opens in zip(texts, opens_list, strict=False)
    )
    return as_sentence(shortened(joined, letters))


def _quote(text: str, lines: list[str]) -> str:
    """The lines from the first, as far as they follow one another in the text."""
    start = end = text.index(lines[0])
    for line in lines:
        if (at := text.find(line, end)) < 0 or text[end:at].strip():
            break
        end = at + len(line)
    return quoted(text[start:end])
