"""Checks that what a design cites is there, and still holds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kb.base.errors import KbError
from kb.index.catalog import Catalog
from kb.query.checkouts import qualified
from kb.records.ids import Known, NotFound, resolve
from kb.records.summary import Summary
from kb.spec.checking.draft import Draft
from kb.spec.checking.finding import Finding
from kb.spec.citable import Citable, may_bind, split_name, why_not_the_teams
from kb.spec.document import cited_in
from kb.store.proposal import proposals

_NUMBER = re.compile(r"\b(?:\w[\w.-]{0,60}:)?(?:ADR|RFC)[- ]?\d+\b")
_AS_HISTORY = re.compile(r"(?i)\b(?:supersed|replac|retir|deprecat|reject|withdr[ae]w|no longer|former|used to)")


class Cited(NamedTuple):
    name: str
    line: int
    # The words around it say that it is past, or it stands among what was turned down.
    as_history: bool = False
    # A team's number in plain text, which may well mean a document that kb does not have.
    is_loose: bool = False


def cited_by(draft: Draft) -> list[Cited]:
    found = []
    for passage in (one for one in draft.passages if one.block.kind != "code"):
        as_history = passage.role == "aside" or bool(_AS_HISTORY.search(re.sub(r"\[kb:[^\]]*\]", "", passage.text)))
        for line, text in enumerate(re.sub(r"`[^`\n]*`", "", passage.text).split("\n"), passage.block.line):
            found += [Cited(name, line, as_history) for name in cited_in(text)]
            # A record's own words, or the requirements, may well speak of an older decision.
            if not (passage.block.aside or (passage.role == "cited" and passage.is_nested)):
                found += [Cited(name, line, as_history, is_loose=True) for name in _NUMBER.findall(text)]
    in_text = {one.name for one in found}
    return found + [Cited(name, draft.header[1]["cites"]) for name in draft.listed("cites") if name not in in_text]


def faulty_citations(cited: Sequence[Cited], catalog: Catalog) -> Iterator[Finding]:
    citable, by_repo = Citable(catalog), defaultdict(list)
    for one in cited:
        repo, name = split_name(one.name)
        # In plain text, the word before a colon need not be a repository.
        if one.is_loose and repo and repo not in (*citable.linked.stores, *citable.linked.missing):
            repo = None
        by_repo[repo].append(one._replace(name=name))
    for repo, theirs in by_repo.items():
        if home := citable.catalog_of(repo):
            yield from _faulty(theirs, home, repo)
        elif problem := citable.linked.missing.get(repo or ""):
            yield Finding(
                theirs[0].line, "citation", f"What it cites in {repo} was not checked.", problem.message, "warning"
            )
        else:
            yield from (Finding(one.line, "citation", f"No linked repository {repo} has {one.name}.") for one in theirs)


def _faulty(cited: Sequence[Cited], catalog: Catalog, repo: str | None) -> Iterator[Finding]:
    snapshot = catalog.snapshot
    known = [Known(key, header.number) for key, header in catalog.headers.items()]
    known += [Known(key) for key in snapshot.units.keys() - catalog.headers.keys()]
    ids: dict[Cited, str] = {}
    for one in cited:
        try:
            ids[one] = resolve(one.name, known)
        except KbError as error:
            if not one.is_loose:
                yield _unknown(one, error, catalog)
    summaries = catalog.summaries_of({key for key in ids.values() if key in catalog.headers})
    for one, key in ids.items():
        if summary := summaries.get(key):
            yield from _outdated(one, summary, catalog, repo, set(ids.values()))
        elif snapshot.unit(key).dismissed:
            reason = entry.dismissed if (entry := snapshot.entries.get(key)) else None
            message = f"{key} was dismissed{f': {reason}' if reason else ''}".rstrip(".") + "."
            yield Finding(one.line, "dismissed", message, "Take the citation out.", records=(key,))
        elif key in snapshot.broken:
            yield Finding(one.line, "citation", f"The record {key} cannot be read.", "`kb validate` says why.")


def _unknown(cited: Cited, error: KbError, catalog: Catalog) -> Finding:
    if isinstance(error, NotFound) and any(cited.name in one.proposed.records for one in proposals(catalog.store)):
        return Finding(cited.line, "unreviewed", f"{cited.name} is not reviewed yet.", "`kb review` shows it.")
    return Finding(cited.line, "citation", error.message, " ".join(error.hints))


def _outdated(
    cited: Cited, summary: Summary, catalog: Catalog, repo: str | None, all_cited: set[str]
) -> Iterator[Finding]:
    line, name, heirs = cited.line, _name(summary), _heirs(summary, catalog)
    records = tuple(qualified(repo, one.id) for one in (summary, *heirs))
    if heirs and not (cited.as_history and all_cited.intersection(heir.id for heir in heirs)):
        message = f"{name} is superseded by {' and '.join(map(_name, heirs))}."
        hint = f"Check the design against it, and cite [kb:{records[1]}]."
        yield Finding(line, "superseded", message, hint, "warning" if cited.as_history else "error", records)
    elif not (summary.current or cited.as_history):
        message = f"{name} no longer holds: it is {'superseded' if summary.replaced_by else summary.status}."
        yield Finding(line, "retired", message, "Do not rest the design on it.", records=records)
    elif summary.current and summary.stale:
        message = f"{name} is stale: {summary.stale_reason}."
        yield Finding(line, "stale", message, "Run `kb scan`, and review what has changed.", records=records)
    elif summary.current and summary.is_claim and not (may_bind(summary) or cited.is_loose or cited.as_history):
        message = f"{name} does not bind: it is {why_not_the_teams(summary) or 'only proposed'}."
        yield Finding(line, "not-binding", message, "Do not present it as decided.", "warning", records)


def _heirs(summary: Summary, catalog: Catalog) -> list[Summary]:
    """What has replaced it in the end."""
    line = list(summary.replaced_by)
    for key in line:
        line += [one for one in catalog.headers[key].replaced_by if one not in line]
    return [catalog.headers[key] for key in line if catalog.headers[key].current]


def _name(summary: Summary) -> str:
    return f"{summary.number or ''} “{summary.title}”".lstrip()
