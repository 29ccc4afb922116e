"""Puts a generated spec on its own proposal, keeping whatever people did to it."""

from collections.abc import Iterable

from kb.base.errors import KbError
from kb.pipeline.derived import Derived, derive
from kb.records.fields import Fields
from kb.records.ids import make_id
from kb.records.tasks import TASKS
from kb.spec.document import Spec, spec_in, topic_of
from kb.store.proposal import Proposal
from kb.store.store import Store


def id_for(title: str) -> str:
    """The same title gives the same spec, in every clone."""
    if not title.strip():
        raise KbError("A spec needs a title.", 'For example: kb spec new "Add refunds"')
    return make_id(title, f"spec {' '.join(title.casefold().split())}")


def propose(store: Store, spec_id: str, fields: Fields, settled: Iterable[str] = ()) -> Spec:
    """`settled` are the sections that stay as an earlier run left them."""
    proposal = Proposal(store, topic_of(spec_id))
    proposal.require_agreement()
    wanted = Derived(spec_id, "spec", fields, settled=(TASKS, *settled), id=spec_id)
    proposal.amend(derive(proposal, [wanted], lambda entry: False))
    spec = spec_in(store, proposal.proposed, spec_id)
    proposal.save()
    return spec
