"""Lets an agent propose a decision. It goes to a proposal of its own, whatever the review mode."""

import datetime

from msgspec.structs import replace

from kb.base.errors import KbError
from kb.base.patterns import compile_patterns
from kb.base.redaction import redact_tokens
from kb.index.scope import PENDING
from kb.mcp.tools import ProposeDecision
from kb.query.briefing.asking import Asking
from kb.query.briefing.items import Sheet
from kb.query.briefing.paging import harmless
from kb.query.briefing.records import record_item
from kb.store.authoring import Draft
from kb.store.suggestions import suggest
from kb.store.transaction import Writer


def proposed(asking: Asking, call: ProposeDecision) -> Sheet:
    if call.cursor:
        raise KbError("A proposal has no further pages.", "Call this without `cursor`.")
    asking.store.require_tip()
    compile_patterns(call.applies_to)
    draft = Draft(
        title=_cleaned(call.title),
        date=datetime.date.today(),
        decision=_cleaned(call.decision),
        why=_cleaned(call.why),
        rejected=list(map(_cleaned, call.rejected)),
        applies_to=list(map(harmless, call.applies_to)),
        supersedes=call.supersedes,
        grounding="stated" if call.decided_by == "user" else "model",
    )
    written = Writer(asking.repository).run(lambda store: suggest(store, draft))
    after = Asking(asking.repository, asking.folder, PENDING)
    summary = after.catalog.summaries_of([written.id])[written.id]
    state = f"It waits for review on {written.branch}. Tell the user." if written.pending else "It is recorded already."
    return after.sheet([replace(record_item("proposed", summary, state), title="")], [], reads_code=False)


def _cleaned(text: str) -> str:
    return redact_tokens(harmless(text))
