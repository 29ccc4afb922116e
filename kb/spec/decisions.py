"""Proposes the decisions that approved specs make themselves, each with its spec as the source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kb.base.errors import Unreadable
from kb.base.privacy import Redactor
from kb.pipeline.derived import Derived, derive
from kb.records.fields import record_fields
from kb.records.ids import origin_digest
from kb.records.summary import RETIRED
from kb.records.types import SPEC, Problem
from kb.sources.chats.choices.wording import as_sentence, as_title, quoted, terms
from kb.sources.documents.designs import Statement, read_design
from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.markup import inline
from kb.spec.checking.draft import Draft, Passage, is_open
from kb.spec.document import DRAFTED, KIND, spec_in
from kb.store.changes import Change
from kb.store.proposal import Proposal
from kb.store.store import Store

TOPIC = "specs"
_CITES = re.compile(r"\[kb:|\b(?:ADR|RFC)[- ]?\d")
_DRAFT = re.compile(rf"(?m)^{DRAFTED}.*(?:\n(?!## ).*)*")
_REASON = re.compile(r"(?i),? (?=because of )|,? (?:because|since|so that) |[:;] | [—–] ")
_CONTRAST = re.compile(r"(?i),? (?:instead of|rather than) (.+?)(?=[,.;:]| because |$)")
_LEAD_IN = re.compile(r"(?i)^(?:decision: *)?(?:we (?:will|shall) )?")
_SAYS_NOTHING = re.compile(
    r"(?i)(?:none|nothing|n/a|(?:see|it|this|that|they|these) |no (?:new |reviewed |current )?(?:decision|record))"
)


@dataclass
class Proposed:
    # Those that this run added to the proposal.
    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def propose_decisions(store: Store) -> Proposed:
    """Call it inside `Writer.run`. What came from a spec that cannot be read stays as it is."""
    proposal, reviewed, done = Proposal(store, TOPIC), store.snapshot(store.reviewed), Proposed()
    proposal.require_agreement()
    others = (key for key in reviewed.units if reviewed.kind(key) == "decision")
    theirs = (key for key in others if not ((entry := reviewed.entries.get(key)) and entry.producer == TOPIC))
    known = {terms(reviewed.title(key)) for key in theirs}
    wanted, unread = dict[str, Derived](), {f"{SPEC}{key}" for key in reviewed.broken}
    for key, record in sorted(reviewed.records.items()):
        if record.header.kind != KIND or record.header.status in RETIRED:
            continue
        draft = Draft.of(spec_in(store, reviewed, key))
        try:
            for said in (one for one in own_decisions(draft) if terms(one.title) not in known):
                page = _page(key, said)
                wanted.setdefault(page.key, page)
        except Unreadable as error:
            done.problems.append(Problem(draft.file, error.line, error.message))
            unread.add(f"{SPEC}{key}")
    if changes := derive(proposal, wanted.values(), lambda entry: entry.source.path not in unread):
        before = {change.id: change.after for change in proposal.changes}
        proposal.amend(changes)
        proposal.save()
        done.changes = [change for change in proposal.changes if before.get(change.id) != change.after]
    return done


def own_decisions(draft: Draft) -> Iterator[Statement]:
    """Each item and opening paragraph of its decisions' section, and what it plainly says it chose elsewhere."""
    is_nested_in_a_citation, by_a_model = False, _still_drafted(draft)
    for before, passage in zip([None, *draft.passages], draft.passages, strict=False):
        block, text = passage.block, " ".join(passage.text.split())
        if any(block.line in lines for lines in by_a_model):
            continue
        if block.kind not in ("item", "paragraph") or passage.role not in ("decisions", "proposal") or block.aside:
            continue
        is_nested = passage.is_nested
        is_nested_in_a_citation = is_nested and is_nested_in_a_citation
        if is_nested_in_a_citation or _only_cites(text):
            is_nested_in_a_citation = True
        elif said := _plainly_stated(text):
            yield said
        elif passage.role == "decisions" and not is_nested and (block.kind == "item" or _is_heading(before)):
            yield from _listed(text)


def _still_drafted(draft: Draft) -> list[range]:
    """The lines of each section whose model's mark no person has taken off."""
    return [range(draft.line_at(one.start()), draft.line_at(one.end()) + 1) for one in _DRAFT.finditer(draft.text)]


def _only_cites(text: str) -> bool:
    """A record may be the reason for a decision of the spec's own."""
    return bool(_CITES.search(re.split(r"(?i) (?:because|since|so that) ", text)[0])) or text.startswith("[")


def _is_heading(passage: Passage | None) -> bool:
    return passage is not None and passage.block.kind == "heading"


def _plainly_stated(text: str) -> Statement | None:
    design = read_design("design.md", text.encode())
    return design.paragraphs[0].statement if design else None


def _listed(text: str) -> Iterator[Statement]:
    words = Redactor().redact(inline.plain(text))
    first, *rest = sentences(words) or [""]
    what, *reason = _REASON.split(_LEAD_IN.sub("", first), maxsplit=1)
    # In "Storage: a ledger table", the words before the colon are only a subject.
    if len(what.split()) < 3:
        what, reason = _LEAD_IN.sub("", first), []
    if len(terms(what)) > 1 and not (is_open(words) or words.endswith(":") or _SAYS_NOTHING.match(words)):
        why = " ".join([*map(as_sentence, reason), *rest])
        yield Statement(as_title(what), quoted(first), why, tuple(_CONTRAST.findall(what)))


def _page(spec_id: str, said: Statement) -> Derived:
    """It goes by the words of its title, so a reason may be reworded."""
    header = {
        "title": said.title,
        "status": "accepted",
        "scope": "technical",
        "grounding": "stated",
        "sources": [{"path": f"{SPEC}{spec_id}", "quote": said.quote}],
    }
    key = f"{spec_id} {origin_digest(' '.join(sorted(terms(said.title))), 12)}"
    return Derived(key, "decision", record_fields(header, said.quote, said.why, said.rejected))
