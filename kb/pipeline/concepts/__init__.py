"""Gathers the reviewed claims into concepts, and proposes a page for each."""

from dataclasses import dataclass

from kb.agents.runtime import Runtime
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.pipeline.concepts.advice import Adviser
from kb.pipeline.concepts.drafting import Drafter
from kb.pipeline.concepts.planning import planned
from kb.pipeline.concepts.standing import TOPIC, concepts_in
from kb.pipeline.concepts.vocabulary import Vocabulary
from kb.pipeline.derived import derive
from kb.store.proposal import Proposal
from kb.store.store import Store
from kb.store.transaction import Writer


@dataclass
class Gathering:
    proposal: Proposal
    # The claims that are in no concept.
    loose: list[str]
    warnings: list[str]


def gather(
    repository: Repository, runtime: Runtime | None, progress: Progress, *, rebuild: bool, dry_run: bool
) -> Gathering:
    adviser = Adviser(runtime, progress) if runtime else None
    if dry_run or adviser:
        # The model is asked here, outside the lock. The adviser remembers its answers.
        rehearsal = _gather(Store(repository, dry=True), adviser, rebuild=rebuild)
        if dry_run:
            return rehearsal

    def propose(store: Store) -> Gathering:
        gathering = _gather(store, adviser, rebuild=rebuild)
        gathering.proposal.save()
        return gathering

    return Writer(repository).run(propose)


def _gather(store: Store, adviser: Adviser | None, *, rebuild: bool) -> Gathering:
    catalog, proposal = Catalog(store, REVIEWED), Proposal(store, TOPIC)
    proposal.require_agreement()
    headers = {key: header for key, header in catalog.headers.items() if header.is_the_teams}
    vocabulary = Vocabulary({key: catalog.snapshot.records[key] for key in sorted(headers)}, headers)
    concepts = list(concepts_in(proposal.proposed, headers))
    groups = planned(concepts, vocabulary, adviser, rebuild=rebuild)
    pages = Drafter(concepts, vocabulary, rebuild=rebuild).pages(groups, adviser)
    untouchable = {concept.id for concept in concepts if not concept.key}
    proposal.amend(derive(proposal, pages, lambda entry: entry.id not in untouchable))
    placed = {member for record in proposal.proposed.records.values() for member in record.header.members}
    warnings = [*map(str, proposal.problems), *catalog.notes, *(adviser.warnings if adviser else ())]
    return Gathering(proposal, sorted(headers.keys() - placed), warnings)
