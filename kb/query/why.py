"""The current decisions that govern a piece of code."""

from collections.abc import Mapping

from kb.index.catalog import Catalog
from kb.query.governance.jurisdiction import Jurisdiction


def governing(catalog: Catalog, files: Mapping[str, str | None]) -> dict[str, list[str]]:
    """The ids of the decided and current decisions, most specific first, each with the paths that it governs.

    `files` gives each path's text, or None where that is unknown.
    """
    jurisdiction = Jurisdiction(catalog)
    for path, text in files.items():
        jurisdiction.add_path(path)
        for citation in jurisdiction.citations_in(path, text or ""):
            jurisdiction.add_citation(path, citation)
    return {
        record_id: sorted({ground.path for ground in grounds})
        for record_id, grounds in jurisdiction.ranked().items()
        if catalog.headers[record_id].status != "proposed"
    }
