"""Tells which of the options was chosen, and so which were not."""

import re
from typing import NamedTuple

from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.languages import cue_pattern, has_cue, phrases
from kb.sources.documents.markup import inline
from kb.sources.documents.options.listing import option_sections, options_in
from kb.sources.documents.options.option import KEY, MAX_SUMMARY, OPTION_KEY, Option
from kb.sources.documents.outline import Outline
from kb.sources.documents.words import fold, words


class Choice(NamedTuple):
    # The chosen option's name, where the decision gives only its number.
    unnamed: str = ""
    rejected: tuple[Option, ...] = ()


def weigh_options(outline: Outline, title: str, decision: str) -> Choice:
    for section in option_sections(outline):
        options = options_in(section)
        chosen = _chosen(options, title, decision, surely_listed=section.role != "alternatives")
        chosen = chosen or _proposed(options, outline)
        if options and (chosen or section.role == "alternatives"):
            return Choice(_unnamed(chosen, decision), tuple(option for option in options if option not in chosen))
        # The chosen option is in the list and cannot be told, so naming an unmarked one would risk naming that one.
        if marked := tuple(option for option in options if option.is_marked_rejected):
            return Choice(rejected=marked)
    return Choice()


def marked_choice(outline: Outline) -> Option | None:
    """The option whose own heading says that it was chosen."""
    options = (option for section in option_sections(outline) for option in options_in(section))
    return next((option for option in options if option.is_marked_chosen), None)


def _unnamed(chosen: list[Option], decision: str) -> str:
    if len(chosen) != 1 or chosen[0].key not in _keys(decision):
        return ""
    return chosen[0].summary if not chosen[0].name or _share_said(chosen[0], decision) < 0.5 else ""


def _proposed(options: list[Option], outline: Outline) -> list[Option]:
    """A proposal may list the spelling that it goes on to propose among its alternatives."""
    opening = fold(
        " ".join(
            block.text[:MAX_SUMMARY] for section in outline.fields("proposal")[:1] for block in section.own_blocks[:3]
        )
    )
    return [
        option
        for option in options
        if len(option.text) < MAX_SUMMARY and len(words(option.text)) > 2 and fold(option.text) in opening
    ]


def _chosen(options: list[Option], title: str, decision: str, *, surely_listed: bool) -> list[Option]:
    if marked := [option for option in options if option.is_marked_chosen]:
        return marked
    statement = _affirmed(decision)
    keys = _keys(decision)
    by_key = [option for option in options if option.key in keys]
    by_name = [option for option in options if option.name and f" {option.name} " in f" {statement} "]
    # "PostgreSQL" is also found inside "PostgreSQL with Citus".
    by_name = [
        each for each in by_name if not any(each.name != other.name and each.name in other.name for other in by_name)
    ]
    if by_key or by_name:
        return by_key + by_name
    shares = [_share_said(option, f"{statement} {title}") for option in options]
    best = max(shares, default=0.0)
    threshold = 0.5 if surely_listed else 0.85
    return [option for option, share in zip(options, shares, strict=True) if share >= max(threshold, best - 0.15)]


def _keys(decision: str) -> list[str]:
    """The numbers or letters by which the decision names what it chose."""
    opening = re.match(rf"(?:\w+ )?\(?{KEY}\)", inline.plain(decision))
    return [opening[1]] if opening else OPTION_KEY.findall(_affirmed(decision))


def _affirmed(decision: str) -> str:
    """The sentence that makes the choice, without its reasons or what it turns down."""
    found = sentences(inline.plain(decision))
    deciding = [sentence for sentence in found if has_cue("deciding", sentence)][:2] or found[:1]
    return " ".join(_until_negation(cue_pattern("because").split(fold(sentence))[0]) for sentence in deciding)


def _until_negation(folded: str) -> str:
    negation = cue_pattern("negation").search(folded, 25)
    return folded[: negation.start()] if negation else folded


def _share_said(option: Option, text: str) -> float:
    said = {word[:6] for word in words(text)}
    stems = {word[:6] for word in option.name.split() if len(word) > 2 and word not in phrases("filler")}
    return len(stems & said) / len(stems) if stems else 0.0
