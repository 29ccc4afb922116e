"""What each tool does. Every call looks at the repository afresh, so a merge shows in the very next reply."""

from pathlib import Path

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.mcp import tools
from kb.mcp.checking import checked
from kb.mcp.proposing import proposed
from kb.query.briefing.asking import Asking
from kb.query.briefing.code import found_in_code, impact_of
from kb.query.briefing.context import context
from kb.query.briefing.items import Sheet
from kb.query.briefing.parts import all_services, one_service
from kb.query.briefing.records import found_by_search, found_in_projects, governing_code, record_with_history


def asking_for(repository: Repository, folder: Path, call: tools.Call) -> Asking:
    if checkout := getattr(call, "checkout", "") or _holder_of_paths(repository, call):
        folder = folder / checkout
        other = Repository(folder, elsewhere=True)
        if other.common_dir != repository.common_dir:
            raise KbError(
                f"{folder} is not a worktree of the repository that this server reads.", "Leave out `checkout`."
            )
        repository = other
    scope = Scope(pending=getattr(call, "include_pending", False))
    return Asking(repository, folder, scope, unverified=getattr(call, "include_unverified", False))


def answer(asking: Asking, call: tools.Call) -> Sheet:
    match call:
        case tools.GetArchitectureContext():
            return context(asking, call.feature_description, call.paths, call.top_k_services)
        case tools.SearchKnowledge():
            filters = Filters(status=call.status, service=_listed(call.service_id), current=call.current_only)
            finder = found_in_projects if call.all_projects else found_by_search
            return finder(asking, call.query, call.top_k, filters)
        case tools.ReadRecord():
            return record_with_history(asking, call.id)
        case tools.Why():
            return governing_code(asking, call.target)
        case tools.Impact():
            return impact_of(asking, call.target, call.depth)
        case tools.CheckChange():
            return checked(asking, call.files)
        case tools.GraphQuery():
            return one_service(
                asking, call.service_id, dependencies=call.include_dependencies, methods=call.include_methods
            )
        case tools.ListServices():
            return all_services(asking)
        case tools.CodeSearch():
            return found_in_code(asking, call.query, call.top_k, _listed(call.service_id))
        case tools.ProposeDecision():
            return proposed(asking, call)
        case tools.IngestChats():
            from kb.mcp.ingesting import ingested

            return ingested(asking, call)
    raise NotImplementedError(type(call).__name__)


def _listed(name: str | None) -> list[str]:
    return [name] if name else []


def _holder_of_paths(repository: Repository, call: tools.Call) -> str:
    """An agent in a worktree of its own often gives full paths, and so says where it is."""
    planned = (file.path for file in getattr(call, "files", ()))
    given = map(Path, [getattr(call, "target", ""), *getattr(call, "paths", ()), *planned])
    if not (full := next(filter(Path.is_absolute, given), None)):
        return ""
    return max(filter(full.is_relative_to, repository.worktree_folders()), key=len, default="")
