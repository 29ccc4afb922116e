"""`kb why` turned round: for each decision, the code of the source branch that it governs."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.base.text import decode_text
from kb.index.catalog import Catalog
from kb.query.governance.ground import Ground
from kb.query.governance.jurisdiction import Jurisdiction
from kb.query.governance.patterns import Patterns
from kb.review.links import file_url
from kb.sources.ownership import is_foreign

_FILES_SHOWN = 20


def governed_code(catalog: Catalog) -> dict[str, list[dict[str, Any]]]:
    jurisdiction, patterns = Jurisdiction(catalog, unverified=True), Patterns(catalog.headers.values())
    matched: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for path, blob in catalog.code.items():
        jurisdiction.add_path(path, as_part_of="/")
        for record_id, ground in patterns.covering(path):
            matched[record_id, ground.match][path] = None
        if not is_foreign(path):
            # Pictures and archives have no comments.
            with suppress(Unreadable):
                text = decode_text(catalog.store.objects.read(blob, MAX_CODE_BYTES))
                for citation in jurisdiction.citations_in(path, text):
                    jurisdiction.add_citation(path, citation)

    def groups(record_id: str, grounds: list[Ground]) -> Iterable[dict[str, Any]]:
        if comments := [(one.path, one.line) for one in grounds if one.by == "comment"]:
            yield _group(catalog, "comment", "", comments)
        others = {one.match: one for one in reversed(grounds) if one.by != "comment"}
        for one in reversed(others.values()):
            paths = matched.get((one.through or record_id, one.match), ())
            yield _group(catalog, one.by, one.match, [(path, None) for path in paths])

    return {record_id: list(groups(record_id, grounds)) for record_id, grounds in jurisdiction.ranked().items()}


def place_in_code(catalog: Catalog, path: str, line: int | None) -> dict[str, str | None]:
    """With its address on the forge, pinned to the commit that was read."""
    commit = catalog.code_commit if path in catalog.code else None
    url = commit and file_url(catalog.store.repository, commit, path, line)
    return {"place": f"{path}:{line}" if line else path, "url": url}


def _group(catalog: Catalog, by: str, match: str, places: list[tuple[str, Any]]) -> dict[str, Any]:
    shown = [place_in_code(catalog, *place) for place in places[:_FILES_SHOWN]]
    return {"by": by, "match": match, "count": len(places), "places": shown}
