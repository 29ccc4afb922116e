"""Gathers all that is known to bear on a feature. It writes nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kb.base.errors import KbError
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.query.patterns import Form, pattern_for
from kb.query.system.graph import Link, System
from kb.query.system.workspace import open_workspace
from kb.records.fields import edited_fields
from kb.spec.citable import Citable
from kb.spec.document import Spec, all_specs, spec_in, topic_of
from kb.spec.writing.markup import unquoted
from kb.spec.writing.paths import Paths, trace
from kb.spec.writing.precedents import Precedents, precedents_for
from kb.spec.writing.request import Request
from kb.spec.writing.services import Chooser, Concerned
from kb.store.proposal import Proposal
from kb.store.store import Store

REQUIREMENTS = "## Requirements"
# Keys of the header.
CHOSEN_BY, PATTERN = "chosen_by", "pattern"
NO_GRAPH = "There is no reviewed graph, so no service is known. Run `kb scan`, approve it, and run this again."
NO_SERVICE = "No service has the words of this feature. Name the services with `--service`, or say more with `--prd`."


@dataclass
class Survey:
    request: Request
    system: System
    citable: Citable
    form: Form | None
    concerned: list[Concerned]
    paths: Paths
    precedents: Precedents
    # The spec as an earlier run left it, and the fields of it that a person has changed since.
    earlier: Spec | None
    edited: list[str]
    notes: list[str]

    @property
    def catalog(self) -> Catalog:
        return self.system.catalog

    @property
    def services(self) -> list[str]:
        return [one.node.name for one in self.concerned]

    @property
    def why_no_services(self) -> str:
        return NO_SERVICE if any(node.kind == "service" for node in self.system.nodes) else NO_GRAPH

    def links_from(self, names: Iterable[str]) -> list[Link]:
        sources = set(names)
        return [link for link in self.system.links if link.source.kind == "service" and link.source.name in sources]

    def links_into(self, names: Iterable[str]) -> list[Link]:
        """From the services that are not concerned."""
        others = {node.name for node in self.system.nodes} - set(self.services)
        targets = set(names)
        return [link for link in self.links_from(others) if link.target.name in targets]


def survey(repository: Repository, request: Request, progress: Progress) -> Survey:
    store = Store(repository)
    store.require_tip()
    request = _by_its_id(store, request)
    state = Proposal(store, topic_of(request.id)).proposed
    earlier = None if state.unit(request.id).absent else spec_in(store, state, request.id)
    hashes = entry.fields if (entry := state.entries.get(request.id)) else {}
    edited = edited_fields(earlier.page, hashes) if earlier else []
    request = _as_asked_before(request, earlier, edited) if earlier else request
    with open_workspace(repository, progress) as workspace:
        system = workspace.require_system() if request.services else workspace.system
        assert system
        # A form for designs asks what will change, which an account of the present cannot answer.
        form = None if request.existing and not request.pattern else pattern_for(system.catalog, request.pattern)
        chooser = Chooser(system, request, progress)
        concerned = chooser.chosen()
        paths = trace(workspace, concerned, request)
    citable = Citable(system.catalog)
    precedents = precedents_for(citable, request, concerned, paths, progress)
    notes = [*map(str, system.problems), *system.catalog.notes, *chooser.notes, *precedents.notes]
    found = Survey(
        request, system, citable, form, concerned, paths, precedents, earlier, edited, list(dict.fromkeys(notes))
    )
    found.notes += [] if concerned else [found.why_no_services]
    return found


def _as_asked_before(request: Request, earlier: Spec, edited: list[str]) -> Request:
    """What is not given again is taken from the spec."""
    listed, values = earlier.header.services, earlier.page.values
    if "services" in edited and request.services and set(request.services) != set(listed):
        raise KbError("A person has set this spec's `services`.", f"Change them there: `kb edit {request.id}`.")
    return replace(
        request,
        services=request.services or (listed if "services" in edited or values.get(CHOSEN_BY) else ()),
        prd=request.prd or unquoted(earlier.sections.get(REQUIREMENTS, "")),
        pattern=request.pattern or str(values.get(PATTERN) or "") or None,
    )


def _by_its_id(store: Store, request: Request) -> Request:
    """An id in place of a title means that spec."""
    if " " in request.title or not (spec := next((one for one in all_specs(store) if one.id == request.title), None)):
        return request
    for existing in (False, True):
        if (same := replace(request, title=spec.header.title, existing=existing)).id == spec.id:
            return same
    raise KbError(f"{spec.id} no longer has the title that it was made from.", "Give that title.")
