"""Lets a model look for what the rules cannot see. It must quote both the design and the record."""

from collections.abc import Iterable, Iterator

from kb.agents.agent import fenced, share
from kb.agents.prompts.spec_checking import SPEC_REVIEWER, Objection
from kb.agents.runtime import Runtime
from kb.base.progress import silently
from kb.base.text import clipped
from kb.index.catalog import Catalog
from kb.sources.chats.choices.wording import terms
from kb.sources.chats.quotes import located
from kb.spec.checking.finding import Finding
from kb.spec.checking.proposals import Proposals

_RECORD_LETTERS = 700
_MOST_RECORDS = 20
_LEAST_CONFIDENCE = 0.7


def objections(proposals: Proposals, runtime: Runtime) -> tuple[list[Finding], list[str]]:
    """With the reason for each part that the model did not read."""
    lines = {one.line for one in proposals.proposed}
    said = [one for one in proposals.draft.sentences if one.line in lines]
    letters = runtime.input_letters(SPEC_REVIEWER) * 2 // 5
    records = records_for(proposals.reality.catalog, proposals.draft.listed("cites"), proposals.draft.body, letters)
    shown = fenced("records", "\n\n".join(records.values()))
    inputs = [f"{fenced('design', part)}\n{shown}" for part in _parts((one.text for one in said), letters) if records]
    outcomes = runtime.run_all(SPEC_REVIEWER, inputs, silently, "Reviewing")

    def checked(objection: Objection) -> Iterator[Finding]:
        key = objection.record.strip("[] ")
        theirs = located(objection.record_quote, records.get(key, ""))
        if not theirs or share(objection.confidence) < _LEAST_CONFIDENCE:
            return
        for sentence in said:
            if ours := located(objection.spec_quote, sentence.text):
                message = f"“{ours}” may go against {key}, which says “{theirs}”."
                yield Finding(sentence.line, "model", message, clipped(objection.reason, 300), records=(key,))
                return

    raised = (one for outcome in outcomes for output in outcome.outputs for one in output.objections)
    failures = [one.failure.message for one in outcomes if one.failure and not runtime.dry_run]
    return [finding for one in raised for finding in checked(one)], failures


def records_for(catalog: Catalog, first: Iterable[str], text: str, letters: int) -> dict[str, str]:
    """Reviewed records that hold, by id: `first`, and then those that share most words with the text."""
    words, cited, records = terms(text), set(first), catalog.reviewed.records
    texts = {
        key: f"[{key}] {clipped(f'{header.title}. {records[key].body}', _RECORD_LETTERS)}"
        for key, header in catalog.headers.items()
        if key in records and header.is_the_teams and header.current and header.status != "proposed"
    }
    chosen = {}
    for key in sorted(texts, key=lambda key: (key not in cited, -len(words & terms(texts[key])), key))[:_MOST_RECORDS]:
        if (letters := letters - len(texts[key])) >= 0:
            chosen[key] = texts[key]
    return chosen


def _parts(sentences: Iterable[str], letters: int) -> Iterator[str]:
    part = ""
    for sentence in sentences:
        if part and len(part) + len(sentence) > letters:
            yield part
            part = ""
        part = f"{part}\n{sentence}".lstrip()
    if part:
        yield part
