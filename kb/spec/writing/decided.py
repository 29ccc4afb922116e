"""The sections that follow from the team's records. Only what binds is cited, so no citation is ever out of date."""

import re
from urllib.parse import quote

from kb.base.markdown import code
from kb.base.text import clipped, counted
from kb.query.checkouts import qualified
from kb.query.history.rules import rules_in_words
from kb.records.fields import REJECTED, WHY
from kb.records.page import BODY
from kb.records.summary import Summary
from kb.spec.citable import may_bind, split_name
from kb.spec.document import citation
from kb.spec.writing.markup import bullets, paragraphs, prose, titled
from kb.spec.writing.precedents import Precedent
from kb.spec.writing.survey import Survey

_PASSAGE_LETTERS = 400


def binding_decisions(survey: Survey) -> str:
    found = survey.precedents
    more = f"{counted(found.left_out, 'more decision')} on these services, less near the subject: `kb why PATH`."
    general = bullets(map(_in_brief, found.general))
    return paragraphs(
        bullets(map(described, found.leading)) if found.binding else "No reviewed decision bears on this.",
        titled("Binding too, but further from the subject", general) if found.leading else general,
        more if found.left_out else "",
        titled("Only proposed, and not binding", bullets(_name(one.summary) for one in found.proposed)),
    )


def rejected_options(survey: Survey) -> str:
    found = survey.precedents
    options = [f"{option} ({cited(one.summary)})" for one in found.leading for option in options_in(one)]
    retired = [_retired(one, survey) for one in found.retired]
    others = [cited(one.summary) for one in found.general if options_in(one)]
    elsewhere = f"Further from the subject, options are also rejected in {', '.join(others)}." if others else ""
    text = paragraphs(bullets(options), elsewhere, titled("No longer in force", bullets(retired)))
    return text or "None is on record."


def cited(summary: Summary) -> str:
    """A linked repository's record is on another branch, where no relative link leads."""
    return citation(summary.id) + ("" if split_name(summary.id)[0] else f"(../{quote(summary.file)})")


def described(one: Precedent) -> str:
    summary = one.summary
    standing = ", ".join(map(str, filter(None, [summary.standing.replace("unknown", "no status"), summary.date])))
    place = summary.sources[0].place if summary.sources else ""
    source = place and f" Source: {code(qualified(split_name(summary.id)[0], place))}."
    lines = [
        f"**{_name(summary)}** ({standing}) {cited(summary)}",
        _passage(one, BODY),
        (why := _passage(one, WHY)) and f"Why: {why}",
        *(f"Rule: forbids {prose(rule)}." for rule in rules_in_words(summary)),
        f"{one.reason}.{source}",
        f"**Stale:** {prose(summary.stale_reason or '')}." if summary.stale else "",
    ]
    return "\n  - ".join(filter(None, lines))


def _in_brief(one: Precedent) -> str:
    return f"{_name(one.summary)} {cited(one.summary)}{' **Stale.**' if one.summary.stale else ''}"


def options_in(one: Precedent) -> list[str]:
    options = re.split(r"(?m)^[-*] ", one.values.get(REJECTED) or "")
    return [prose(clipped(option, _PASSAGE_LETTERS)) for option in options if option.strip()]


def _retired(one: Precedent, survey: Survey) -> str:
    summary = one.summary
    heirs = [heir for heir in map(survey.citable.header, summary.replaced_by) if heir and heir.is_the_teams]
    by = " and ".join(f"{_name(heir)} ({cited(heir)})" if may_bind(heir) else _name(heir) for heir in heirs)
    fate = f"superseded by {by}" if by else "superseded" if summary.replaced_by else summary.status
    why = _passage(one, WHY) if summary.status in ("rejected", "withdrawn") else ""
    # Its "why" may be the case for it, and not the reason for turning it down.
    return f"~~{_name(summary)}~~: {fate}.{why and f' Its record argues: {why}'}"


def _name(summary: Summary) -> str:
    repo = split_name(summary.id)[0]
    if repo and summary.number:
        return f"{code(qualified(repo, summary.number))}: {prose(summary.title)}"
    return prose(f"{summary.number}: {summary.title}" if summary.number else summary.title)


def _passage(one: Precedent, name: str) -> str:
    return prose(clipped(one.values.get(name) or "", _PASSAGE_LETTERS))
