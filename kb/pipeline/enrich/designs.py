"""The decisions inside design documents. A paragraph gives at most one, however a model words it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kb.agents.agent import fenced, share
from kb.agents.prompts.enrichment import DESIGN_EXTRACTOR, DesignDecision
from kb.agents.prompts.extractors import MOST_FINDINGS
from kb.index.closeness import Closeness
from kb.index.staleness import has_lost_its_quote
from kb.pipeline.chats.checking import (
    LEAST_CONFIDENCE,
    MOST_REJECTED,
    OPTION_LETTERS,
    PROSE_LETTERS,
    TITLE_LETTERS,
    is_borne_out,
)
from kb.pipeline.chats.repeats import Known
from kb.pipeline.decisions.extraction import extract
from kb.pipeline.derived import Derived
from kb.pipeline.enrich.survey import Harvest, Survey
from kb.records.fields import record_fields
from kb.records.types import LedgerEntry, Source
from kb.records.vocabulary import UNSTATED_GROUNDINGS
from kb.sources.chats.quotes import in_whole_sentences, is_question, located
from kb.sources.codebase import FileReader
from kb.sources.documents import is_document
from kb.sources.documents.designs import Design, Paragraph, Statement, read_design
from kb.sources.documents.fields.prose import sentences

_STAGE = "design"
_READER = FileReader("designs-1", list[Design], lambda path, data: list(filter(None, [read_design(path, data)])))
# In a longer part, the few findings that a model may give would miss too much.
_PART_LETTERS = 6000
_KEY_WORDS = 24


class _Found(NamedTuple):
    path: str
    paragraph: Paragraph
    said: Statement
    # These two are a model's.
    statement: str = ""
    confidence: float | None = None


def find_design_decisions(survey: Survey) -> Harvest:
    designs, entries, harvest = _designs(survey), survey.entries(_STAGE), Harvest()
    found = [
        _Found(path, paragraph, paragraph.statement)
        for path, design in designs.items()
        for paragraph in design.paragraphs
        if paragraph.statement
    ]
    unfinished = set(survey.code.problems)
    if survey.runtime:
        found += _found_by_the_model(survey, designs, unfinished)
    for key, entry in entries.items():
        if _stands(survey, key, designs):
            harvest.standing.add(key)
        elif entry.source.path not in unfinished and (survey.model_works or entry.confidence is None):
            harvest.gone.add(key)

    known = _known(survey, {entries[key].id for key in harvest.gone if survey.record(key)})
    taken = {key for key in entries if key not in harvest.gone or not survey.record(key)}
    # What the rules found comes first, and of that, what has a reason or an alternative.
    for one in sorted(found, key=lambda one: (-(one.confidence or 2), not one.said.rejected, not one.said.why)):
        keys = [_key(text) for text in (one.said.quote, *sentences(one.paragraph.text))]
        if taken.isdisjoint(keys) and not known.like(one.said.title).repeated:
            # A document that was moved keeps its records.
            key = next((key for key in keys if key in harvest.gone), keys[0])
            harvest.wanted.append(_page(key, one, designs[one.path], survey.files[one.path]))
            taken.add(key)
            known.add(key, [one.said.title])
    return harvest


def _designs(survey: Survey) -> dict[str, Design]:
    scanned = {found.place.path for found in extract(survey.store, survey.all_files, survey.progress).decisions}
    read = survey.code.each(_READER, (path for path in survey.files if is_document(path) and path not in scanned))
    designs = {path: found[0] for path, found in read.items() if found}
    survey.counts.design_documents = len(designs)
    return designs


def _key(text: str) -> str:
    """By the opening words of its first sentence, since a long one is quoted only in part."""
    words = re.findall(r"[^\W_]+", next(iter(sentences(text)), "").casefold())[:_KEY_WORDS]
    return f"{_STAGE} {hashlib.sha256(' '.join(words).encode()).hexdigest()[:12]}"


def _stands(survey: Survey, key: str, designs: Mapping[str, Design]) -> bool:
    record = survey.record(key)
    sources: tuple[Source, ...] = record.header.sources if record else ()
    return any(one.path in designs and not has_lost_its_quote(survey.store, one, survey.files) for one in sources)


def _known(survey: Survey, leaving: set[str]) -> Known:
    known, knowledge = Known(Closeness(survey.store.repository, dry=survey.store.dry)), survey.knowledge
    for record_id in knowledge.units.keys() - leaving:
        record = knowledge.records.get(record_id)
        entry: LedgerEntry | None = knowledge.entries.get(record_id)
        if knowledge.kind(record_id) == "decision" and not (record and record.header.grounding in UNSTATED_GROUNDINGS):
            known.add(record_id, [knowledge.title(record_id), entry.title if entry else ""])
    return known


def _page(key: str, found: _Found, design: Design, blob: str) -> Derived:
    said = found.said
    header = {
        "title": said.title,
        "status": design.status,
        "scope": "technical",
        "grounding": "stated",
        "sources": [{"path": found.path, "blob": blob, "quote": said.quote}],
    }
    fields = record_fields(header, found.statement or said.quote, said.why, said.rejected)
    return Derived(key, "decision", fields, found.confidence)


def _found_by_the_model(survey: Survey, designs: Mapping[str, Design], unfinished: set[str]) -> list[_Found]:
    """Adds the documents that it did not finish to `unfinished`."""
    letters = min(_PART_LETTERS, survey.letters_for(DESIGN_EXTRACTOR))
    parts = [(path, part) for path, design in designs.items() for part in _parts(design, letters)]
    outcomes = survey.ask(
        DESIGN_EXTRACTOR, [fenced("document", _as_text(part)) for _, part in parts], "Reading designs"
    )
    found = []
    for (path, part), outcome in zip(parts, outcomes, strict=True):
        if outcome.failure:
            unfinished.add(path)
        for finding in (one for output in outcome.outputs for one in output.findings[:MOST_FINDINGS]):
            if checked := _checked(survey, finding, path, part):
                found.append(checked)
            else:
                survey.counts.dropped_findings += 1
    return found


def _parts(design: Design, letters: int) -> Iterator[list[Paragraph]]:
    part: list[Paragraph] = []
    for paragraph in design.paragraphs:
        if part and len(_as_text([*part, paragraph])) > letters:
            yield part
            part = []
        part.append(paragraph)
    yield part


def _as_text(part: list[Paragraph]) -> str:
    before = ["", *(paragraph.heading for paragraph in part)]
    return "\n\n".join(
        one.text if one.heading == last else f"# {one.heading}\n\n{one.text}"
        for last, one in zip(before, part, strict=False)
    )


def _checked(survey: Survey, finding: DesignDecision, path: str, part: list[Paragraph]) -> _Found | None:
    title = survey.worded(finding.title, TITLE_LETTERS).rstrip(".")
    confidence = round(share(finding.confidence), 2)
    if not (finding.lasting and confidence >= LEAST_CONFIDENCE and is_borne_out(title, _as_text(part))):
        return None
    for paragraph in part:
        if (words := located(finding.quote, paragraph.text)) and not is_question(words):
            rejected = tuple(survey.worded(option, OPTION_LETTERS) for option in finding.rejected[:MOST_REJECTED])
            why = survey.worded(finding.why, PROSE_LETTERS)
            said = Statement(title, in_whole_sentences(words, paragraph.text), why, rejected)
            return _Found(path, paragraph, said, survey.worded(finding.statement, PROSE_LETTERS), confidence)
    return None
