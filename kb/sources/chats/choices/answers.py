"""A question with options that a person answered."""

import re

from kb.sources.chats.choices.choice import Choice
from kb.sources.chats.choices.chores import is_chore, is_cosmetic
from kb.sources.chats.choices.wording import (
    PROPOSAL,
    any_phrase,
    as_sentence,
    as_title,
    capitalised,
    plain,
    quoted,
    sentences,
    shortened,
    terms,
)
from kb.sources.chats.conversation import Option, Question, Turn

_NO_CHOICE = re.compile(
    r"(?i)(?:you (?:decide|choose|pick)|(?:let )?\w+ decides?$|up to you|your call|not sure|i don'?t know|no preference"
    r"|(?:decide|ask me) later|something else|tell me|explain|show me|let me|i'?ll "
    r"|(?:other|cancel|skip|done|stop|everything|all of them)$)"
)
# Leave for one act, or a fact about the person's machine.
_NOT_OF_DESIGN = any_phrase(
    r"(?:can|may) I|ready to|ok(?:ay)? to|go ahead|continue\?|(?:look|sound)s? (?:good|right|correct)",
    r"what would you like (?:me )?to do|what (?:should|shall) I do",
    r"(?:I|me to) (?:also )?(?:commit|push|run|start|open|delete|deliver|review|apply|generate|continue)",
    r"already exists?|(?:next|this|which|what) (?:release|version)\?|^push|^merge|^tag",
    r"(?:are|were|have) you|do you (?:have|see|know|believe|get)|(?:where|when|what|how|which \w+) (?:did|was|were)",
)
# When the work is done, or how much of it.
_SCHEDULE = re.compile(
    r"(?i)(?:wait|start|pause|defer|keep (?:going|running)|let it"
    r"|do(?:n't)? (?:it|push|commit)|run (?:it|now|in))\b.{0,20}$"
    r"|all (?:two|three|four|five|\d+)$|v?\d+\.\d+\.\d+$"
)
_OF_THE_PRODUCT = any_phrase(r"(?:should|must) (?:the|an?)|pin|use|upgrade")
_NUMBERING = re.compile(r"(?i)^(?:\w+ )?(?:question\b[^:?]{0,50}|Q\d): ")
_YES_OR_NO = re.compile(r"(?i)(yes|no)(?:$|\s*[,.:—–-]+\s*)")
_VAGUE_TOPIC = re.compile(
    r"(?i)(?:(?:fix|design|implementation) )?(?:approach|strategy|options?|direction|fix|scope|design|choice|decision|)"
)


def answered(turn: Turn) -> Choice | None:
    return chosen_in(turn.question, turn) if turn.question else None


def chosen_in(question: Question, turn: Turn) -> Choice | None:
    """An answer in the person's own words gives none: it is as often a question back."""
    options = [Option(_label(option.label), plain(option.description)) for option in question.options]
    labels = [_label(label) for label in question.chosen]
    picked = ", ".join(labels)
    asked = capitalised(_NUMBERING.sub("", plain(question.text)))
    if (
        not re.search(r"\w", picked)
        or len(options) < 2
        or _NO_CHOICE.match(picked)
        or _is_about_the_work(question, asked, options, picked)
    ):
        return None
    description = " ".join(as_sentence(option.description) for option in options if option.label in labels).strip()
    others = [option for option in options if option.label not in labels and not _NO_CHOICE.match(option.label)]
    return Choice(
        basis="answer",
        title=as_title(_statement(plain(question.topic), asked, picked, description)),
        decision=f"{shortened(asked, 400)} {as_sentence(shortened(picked, 300))}".strip(),
        why=shortened(description, 500),
        rejected=tuple(shortened(": ".join(filter(None, (o.label, o.description))), 200) for o in others),
        quote=quoted(turn.text),
        turn=turn,
        confidence=0.8,
        picked=picked,
        question=asked,
    )


def _is_about_the_work(question: Question, asked: str, options: list[Option], picked: str) -> bool:
    if any(map(is_chore, (question.topic, asked, picked))) or _NOT_OF_DESIGN.search(asked):
        return True
    if _SCHEDULE.match(picked) and not _OF_THE_PRODUCT.search(asked):
        return True
    chores = sum(is_chore(option.label) or option.label.startswith(("#", "/")) for option in options)
    return 2 * chores >= len(options) or is_cosmetic(f"{question.topic}, {picked}")


def _statement(topic: str, asked: str, picked: str, description: str) -> str:
    """A label such as "Yes" or "Both" says nothing without its question or its description."""
    last = next(reversed(sentences(asked)), "")
    gist = next(iter(sentences(description)), "").partition("; ")[0]
    if reply := _YES_OR_NO.match(picked):
        if act := PROPOSAL.fullmatch(last):
            return act[1] if reply[1].lower() == "yes" else f"Do not {act[1]}"
        if not terms(picked):
            return f"{shortened(last, 100)} {reply[1].capitalize()}"
    elif gist and terms(picked) <= {"hybrid", "mix", "neither", "default", "compromise", "combination"}:
        picked = gist
    subject = "" if _VAGUE_TOPIC.fullmatch(topic) or terms(topic) <= terms(picked) else f"{topic}: "
    if len(picked.split()) >= 4 or picked == gist:
        return subject + picked
    if not subject and len(terms(last)) > 2 and len(last) < 80:
        return f"{last} {picked}"
    return f"{subject}{picked} — {gist}" if gist else subject + picked


def _label(label: str) -> str:
    return re.sub(r"^(?:Option \w|[A-D1-9])(?: ?[—–:.)]| -) ", "", plain(label))
