"""One export, from the choice of the spec's version to the last request."""

import pkgutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from kb.base.errors import KbError
from kb.base.locks import taking_turns
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.records.tasks import Task
from kb.remotes.trackers import TRACKERS, access
from kb.remotes.trackers.markdown import to_markdown
from kb.remotes.trackers.protocol import Client, Tracker, Wiki, digest_of
from kb.review.links import file_url
from kb.spec.document import Spec, approved_spec, open_spec
from kb.spec.export.drafts import page_draft, ticket_draft
from kb.spec.export.grounds import Grounds
from kb.spec.export.report import Outcome, Report
from kb.spec.export.sending import send_page, send_tickets
from kb.spec.task_block import read_tasks
from kb.spec.tasks.planning import tasks_of
from kb.store.store import Store


@dataclass(frozen=True)
class Request:
    spec: str
    # The team, project or parent page, if not the one in the user's settings.
    place: str | None = None
    tasks: tuple[str, ...] = ()
    pending: bool = False
    restore: bool = False


def export_spec(store: Store, request: Request, report: Report) -> None:
    """Fills in `report` as it goes. An error says how far it came."""
    try:
        _export(store, request, report)
    except KbError as error:
        raise KbError(error.message, *error.hints, *report.progress()) from error


def _export(store: Store, request: Request, report: Report) -> None:
    kind = TRACKERS[report.tracker]
    client_type: type[Client] = pkgutil.resolve_name(kind.client)
    spec, catalog = _version_to_export(store, request, report), Catalog(store, Scope())
    report.spec = spec.id
    report.warnings += [*catalog.notes, *map(str, catalog.problems)]
    grounds, reviewed = Grounds(catalog, report.warnings), catalog.reviewed.unit(spec.id).record
    url = file_url(store.repository, store.names.branch, reviewed.path) if reviewed else None
    if kind.takes == "page":
        tasks, drafts = [], [page_draft(spec, url, grounds)]
    else:
        tasks = _tasks(catalog, spec, report)
        drafts = [ticket_draft(task, spec, url, grounds) for task in _chosen(tasks, request.tasks)]
    # Every text is tried for size before the first is sent.
    bodies = [client_type.body(draft) for draft in drafts]
    report.results = [Outcome(draft.name, draft.title, "planned", depends_on=draft.after) for draft in drafts]
    if report.dry_run:
        for outcome, draft, body in zip(report.results, drafts, bodies, strict=True):
            outcome.text, outcome.body = to_markdown(draft.blocks), body
        return
    place = request.place or access.setting(f"{report.tracker}_{kind.place}", f"Or give --{kind.place}.")
    folder = store.repository.cache_dir / "exports"
    with taking_turns(folder / "lock"), closing(client_type(place, _mark(store, spec), folder)) as client:
        try:
            client.connect()
            if isinstance(client, Tracker):
                send_tickets(client, drafts, [task.id for task in tasks], report, restore=request.restore)
            elif isinstance(client, Wiki):
                send_page(client, drafts[0], report, restore=request.restore)
        finally:
            report.warnings += client.warnings


def _version_to_export(store: Store, request: Request, report: Report) -> Spec:
    spec = open_spec(store, request.spec)
    if spec.is_approved or request.pending:
        return spec
    if approved := approved_spec(store, spec.id):
        report.warnings.append(f"{spec.id} has changes that are not approved. They are left out, unless --pending.")
        return approved
    raise KbError(f"The spec {spec.id} is not approved.", "Have it approved, or add --pending.")


def _tasks(catalog: Catalog, spec: Spec, report: Report) -> list[Task]:
    if not (tasks := tasks_of(catalog, spec)):
        raise KbError(f"The spec {spec.id} has no tasks.", f"Run `kb spec decompose {spec.id}`.")
    if read_tasks(spec.text) is None:
        report.warnings.append(
            "The spec holds no tasks, so these were worked out just now, and may change with the code. "
            f"`kb spec decompose {spec.id}` stores them for review."
        )
    return tasks


def _chosen(tasks: Sequence[Task], names: Sequence[str]) -> list[Task]:
    ids = [task.id for task in tasks]
    if unknown := [name for name in names if name not in ids]:
        raise KbError(f"The spec has no task {unknown[0]}.", f"Its tasks are: {', '.join(ids)}.")
    return [task for task in tasks if not names or task.id in names]


def _mark(store: Store, spec: Spec) -> str:
    """A repository goes by its first commit, which is the same in every clone and under every address."""
    if store.repository.shallow:
        raise KbError(
            "A shallow clone lacks the first commit, by which kb knows this repository's tickets.",
            "Run `git fetch --unshallow`.",
        )
    root = store.repository.git.run("rev-list", "--first-parent", "--max-parents=0", store.require_source_tip())
    return f"kb-{digest_of(root, spec.id)[:16]}"
