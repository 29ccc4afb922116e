"""What the runs that may pay a model to fill a proposal have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from kb.base.locks import taking_turns
from kb.store.proposal import Proposal
from kb.store.transaction import Writer

# No more is proposed once this many new records wait for review.
WAITING_LIMIT = 20


@contextmanager
def ready_to_pay(writer: Writer, topic: str, *, command: str, dry_run: bool) -> Iterator[None]:
    """Only one such run of a command goes at a time. Other commands can write meanwhile."""
    if dry_run:
        yield
        return
    # Whatever would stop the proposal must show before a model is paid.
    writer.run(lambda store: Proposal(store, topic).require_agreement())
    # Two runs at once would pay twice for each input.
    with taking_turns(writer.repository.common_dir / f"kb-{command}.lock"):
        yield
