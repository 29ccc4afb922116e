"""Answers about decisions."""

from collections.abc import Iterator

from msgspec.structs import replace

from kb.base.errors import KbError
from kb.base.text import clipped, first_few
from kb.index.filters import Filters
from kb.index.projects import Reach
from kb.index.scope import REVIEWED
from kb.query.briefing.asking import Asking, shortened
from kb.query.briefing.items import Commits, Item, Sheet
from kb.query.governance.ground import in_words
from kb.query.history.events import Event
from kb.query.history.log import log
from kb.query.history.rules import rules_in_words
from kb.query.listing import show_record
from kb.query.projects import search_projects
from kb.query.search import search
from kb.query.why import Governing, why
from kb.records.summary import Summary
from kb.store.projects import project_named

LINE_LETTERS = 200
PASSAGE_LETTERS = 300
_GROUNDS_SHOWN = 2


def record_item(section: str, summary: Summary, *lines: str) -> Item:
    source = summary.sources[0] if summary.sources else None
    stale = [f"Stale: {summary.stale_reason}"] if summary.stale else []
    return Item(
        section=section,
        id=summary.id,
        title=f"{summary.number}: {summary.title}" if summary.number else summary.title,
        status=summary.standing,
        date=summary.day.isoformat() if summary.day else None,
        grounding=summary.grounding,
        source=source.place if source else summary.file,
        stale=summary.stale,
        # One that calls itself superseded points to whatever it names, adopted or not.
        replaced_by=(*summary.replaced_by, *summary.replaced_by_broken)
        or (() if summary.current else summary.superseded_by),
        pending=summary.pending,
        text="\n".join(filter(None, [*lines, *stale])),
    )


def found_by_search(asking: Asking, query: str, count: int, filters: Filters) -> Sheet:
    """It opens nothing but the index, which knows the commits that it was built from."""
    filters = filters._replace(grounding=asking.groundings)
    answer = search(
        asking.repository, query, count=count, filters=filters, scope=asking.scope, progress=asking.progress
    )
    if filters.service and not answer.results and asking.system.nodes:
        # Nothing found for a misspelt service would read as nothing decided.
        asking.system.require(filters.service[0])
    items = [record_item("results", hit, clipped(hit.snippet, LINE_LETTERS)) for hit in answer.results]
    commits = Commits(shortened(answer.commit), shortened(answer.code_commit))
    return Sheet(commits, items, [*answer.notes, *map(str, answer.problems)])


def found_in_projects(asking: Asking, query: str, count: int, filters: Filters) -> Sheet:
    """The user's own list is left out: an agent may write whatever it reads into this repository."""
    if asking.scope.pending:
        raise KbError("all_projects reads only reviewed records.", "Leave out include_pending.")
    reach, filters = Reach(asking.repository, personal=False), filters._replace(grounding=asking.groundings)
    answer = search_projects(reach, query, count=count, filters=filters, progress=asking.progress)
    items = [
        replace(record_item("results", hit, clipped(hit.snippet, LINE_LETTERS)), id=hit.reference)
        for hit in answer.results
    ]
    return Sheet(Commits(None, None), items, [*answer.notes, *map(str, answer.problems)])


def record_with_history(asking: Asking, name: str) -> Sheet:
    if ":" in name:
        repo, _, name = name.partition(":")
        asking.store = project_named(asking.repository, repo, personal=False)
        asking.scope = REVIEWED
    shown = show_record(asking.store, name, asking.scope)
    asking.catalog, summary = shown.catalog, shown.summary
    details = {
        "Supersedes": summary.supersedes,
        "Applies to": summary.applies_to,
        "Services": summary.services,
        "Deciders": summary.deciders,
        "Tags": summary.tags,
        "Forbids": rules_in_words(summary),
    }
    header = [f"{label}: {'; '.join(values)}" for label, values in details.items() if values]
    quotes = [f"Said in a {source.place}: {source.quote}" for source in summary.sources if source.is_chat]
    record = record_item("record", summary, *header, shown.body, *quotes)
    items = [record, *_relatives(asking, summary)]
    story = log(asking.store, asking.scope, summary.id)
    told = "\n".join(_told(event, summary.id) for event in story.events)
    items += [replace(record, section="history", title="", text=told)] if told else []
    return asking.sheet(items, [*story.notes, *map(str, story.problems)], reads_code=False)


def governing_code(asking: Asking, target: str) -> Sheet:
    answer = why(asking.catalog, target, asking.folder, asking.progress, unverified=asking.unverified)
    items = [record_item("decisions", one, *_reasons(one)) for one in answer.results]
    return asking.sheet(items, [*answer.notes, *map(str, answer.problems)], reads_code=True)


def labelled(label: str, text: str, letters: int = PASSAGE_LETTERS) -> str:
    return f"{label}: {clipped(text, letters)}" if text.strip() else ""


def verb_for(summary: Summary) -> str:
    return "Only proposed" if summary.status == "proposed" else "Decided" if summary.kind == "decision" else "Noted"


def _relatives(asking: Asking, summary: Summary) -> Iterator[Item]:
    for section, ids in (("successors", summary.superseded_by), ("predecessors", summary.supersedes)):
        related = asking.catalog.summaries_of(one for one in ids if one in asking.catalog.headers)
        yield from (record_item(section, one) for one in related.values() if asking.may_see(one))


def _told(event: Event, record_id: str) -> str:
    other = event.id if event.id != record_id else event.superseded_by and f"by {event.superseded_by}"
    remarks = [", ".join(field.name for field in event.fields), other, event.pull_request, event.reason]
    remark = clipped("; ".join(filter(None, remarks)), LINE_LETTERS)
    who = event.by.name if event.by else "someone"
    return f"{event.date:%Y-%m-%d} {event.action} ({who}, {event.commit[:7]})" + (f": {remark}" if remark else "")


def _reasons(decision: Governing) -> list[str]:
    return [
        labelled(verb_for(decision), decision.decision),
        labelled("Why", decision.why),
        labelled("Applies", first_few(list(map(in_words, decision.applies)), _GROUNDS_SHOWN)),
        labelled("Forbids", "; ".join(rules_in_words(decision))),
        labelled("Replaced", ", ".join(f"{one.title} [{one.id}]" for one in decision.replaced)),
    ]
