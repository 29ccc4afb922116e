"""Records as resources."""

from pathlib import Path

from mcp import types

from kb.base.repository import Repository
from kb.base.text import clipped
from kb.index.scope import REVIEWED
from kb.mcp.tools import RECORD_URI
from kb.query.briefing.asking import Asking
from kb.query.briefing.paging import harmless

_PAGE = 100
_TITLE_LETTERS = 120


def listed(folder: Path, cursor: str | None) -> types.ListResourcesResult:
    """The cursor is the last id given, so that it stays right while records come and go."""
    asking = Asking(Repository(folder, elsewhere=True), folder, REVIEWED)
    headers = asking.catalog.headers if asking.store.tip else {}
    ids = [key for key in sorted(headers) if key > (cursor or "") and asking.may_see(headers[key])]
    resources = [
        types.Resource(
            uri=RECORD_URI + header.id,
            name=header.id,
            title=harmless(clipped(header.title, _TITLE_LETTERS)),
            description=f"{header.status}"
            + (f", replaced by {', '.join(header.replaced_by)}" if header.replaced_by else ""),
            mime_type="text/plain",
        )
        for header in map(headers.__getitem__, ids[:_PAGE])
    ]
    return types.ListResourcesResult(resources=resources, next_cursor=ids[_PAGE - 1] if len(ids) > _PAGE else None)
