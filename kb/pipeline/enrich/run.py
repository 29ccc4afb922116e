"""Runs the stages, and proposes what they found. Other commands can write while it reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from kb.agents.runtime import Runtime
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings
from kb.pipeline.derived import derive, keyed_entries
from kb.pipeline.enrich.designs import find_design_decisions
from kb.pipeline.enrich.files import note_files
from kb.pipeline.enrich.gaps import find_gaps
from kb.pipeline.enrich.industry import find_industry
from kb.pipeline.enrich.profile import find_profile
from kb.pipeline.enrich.skills import find_skills
from kb.pipeline.enrich.survey import ENRICH_VERSION, TOPIC, Harvest, Survey
from kb.pipeline.enrich.terms import find_terms
from kb.pipeline.passes import changes_for, without_pending_removals
from kb.pipeline.paying import WAITING_LIMIT, ready_to_pay
from kb.records import layout
from kb.records.parsing import write_yaml
from kb.remotes.encyclopedia import Encyclopedia
from kb.store.marks import mark_of, reason_to_hold
from kb.store.proposal import Proposal
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer

STAGES = ("profile", "industry", "decisions", "gaps", "files")


@dataclass(frozen=True, kw_only=True)
class Request:
    stages: Collection[str] = STAGES
    limit: int = WAITING_LIMIT
    # How many files a model may summarise.
    summaries: int = 0
    lookup: bool = False
    force: bool = False
    dry_run: bool = False
    # None if the branch must exist already.
    start: Start | None = None


@dataclass
class Enrichment:
    proposal: Proposal
    survey: Survey
    # The ids of what this run added to the proposal, changed in it or took out of it.
    touched: set[str] = field(default_factory=set)
    held_back: int = 0
    # Why nothing was proposed.
    held: str | None = None


def enrich(
    repository: Repository, request: Request, runtime: Runtime | None, progress: Progress = silently
) -> Enrichment:
    writer = Writer(repository, request.start)
    with ready_to_pay(writer, TOPIC, command="enrich", dry_run=request.dry_run):
        store = Store(repository, dry=request.dry_run)
        commit, proposal = store.require_source_tip(), Proposal(store, TOPIC)
        survey = Survey(proposal, commit, runtime, progress)
        if held := _reason_to_hold(proposal, commit, request):
            return Enrichment(proposal, survey, held=held)
        harvests = _harvests(survey, request)

        def propose(store: Store) -> Enrichment:
            done = Enrichment(Proposal(store, TOPIC), survey)
            done.proposal.require_agreement()
            done.held = _reason_to_hold(done.proposal, commit, request)
            if not done.held:
                _amend(done, harvests, request.limit, commit)
            if not request.dry_run:
                done.proposal.save()
            return done

        return propose(store) if request.dry_run else writer.run(propose)


def _reason_to_hold(proposal: Proposal, commit: str, request: Request) -> str | None:
    if request.force:
        return None
    store, own = proposal.store, proposal.proposed.mark(TOPIC)
    marks = [own, *(Proposal(store, topic).proposed.mark(topic) for topic in (layout.DECISIONS, layout.GRAPH))]
    return reason_to_hold(store, own, marks, mark_of(store, commit, ENRICH_VERSION))


def _harvests(survey: Survey, request: Request) -> list[Harvest]:
    harvests, stages = [], request.stages
    cache_dir = survey.store.repository.cache_dir
    encyclopedia = (
        Encyclopedia(load_user_settings().lookup_url, cache_dir, dry=request.dry_run) if request.lookup else None
    )
    if "profile" in stages:
        harvests += [find_profile(survey), find_skills(survey)]
    if "industry" in stages:
        harvests += [industries := find_industry(survey), find_terms(survey, industries, encyclopedia)]
    if "decisions" in stages:
        harvests.append(find_design_decisions(survey))
    if "gaps" in stages:
        harvests.append(find_gaps(survey, (page for harvest in harvests for page in harvest.wanted)))
    if "files" in stages:
        note_files(survey, request.summaries, however_many=set(stages) == {"files"})
    return harvests


def _amend(done: Enrichment, harvests: Sequence[Harvest], limit: int, commit: str) -> None:
    proposal, store, before = done.proposal, done.proposal.store, done.proposal.proposed
    state = without_pending_removals(proposal)
    known = keyed_entries(state, TOPIC)
    standing = (known[key].id for harvest in harvests for key in harvest.standing & known.keys())
    proposal.amend(changes_for(proposal, {record_id: state.unit(record_id) for record_id in standing}))
    gone = {key for harvest in harvests for key in harvest.gone}
    updates = [page for harvest in harvests for page in harvest.wanted if page.key in known]
    proposal.amend(derive(proposal, updates, lambda entry: entry.source.anchor in gone))

    # The stages take turns, so that none crowds out the others.
    queues = ([page for page in harvest.wanted if page.key not in known] for harvest in harvests)
    new = [page for turn in zip_longest(*queues) for page in turn if page]
    room = max(0, limit - sum(change.action == "new" for change in proposal.changes))
    proposal.amend(derive(proposal, new[:room], lambda entry: False))
    done.held_back = len(new[room:])

    after = proposal.proposed
    done.touched = {one for one in before.units.keys() | after.units.keys() if before.unit(one) != after.unit(one)}
    if done.touched:
        mark = write_yaml(mark_of(store, commit, ENRICH_VERSION))
        proposal.amend({layout.mark_path(TOPIC): store.objects.write(mark)})
