"""Fills the caches on request, and tells how fresh they are."""

import shutil
from typing import Literal

from msgspec import Struct

from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index import indexing
from kb.index.catalog import Catalog
from kb.index.embedders import Embedder
from kb.index.fresh import with_lexical
from kb.index.lexical import Lexical, folder_of, open_if_sound
from kb.index.scope import REVIEWED, Scope
from kb.index.vectors import Sidecar


class Freshness(Struct):
    state: Literal["fresh", "behind", "missing"]
    # How many records, files or passages it has yet to take in or to let go.
    behind: int


def rebuild_lexical(repository: Repository, scope: Scope, progress: Progress) -> None:
    """Also forgets every parsed file and document. Vectors are dear, and are only dropped by `fill_vectors`."""
    for memo in (repository.cache_dir / "memos").glob("*.sqlite"):
        if not memo.name.startswith("vectors-"):
            memo.unlink(missing_ok=True)
    for folder in folder_of(repository, scope).parent.glob("*/"):
        if folder.name != scope.name:
            shutil.rmtree(folder, ignore_errors=True)
    indexing.update(repository, scope, progress, rebuild=True)


def fill_vectors(repository: Repository, scope: Scope, embedder: Embedder, progress: Progress, *, rebuild: bool) -> int:
    """Returns how many records were embedded."""
    embedder.install()
    sidecar = Sidecar(repository.cache_dir, embedder)
    if rebuild:
        sidecar.forget()
    return with_lexical(repository, scope, progress, lambda index: sidecar.complete(index, progress))


def freshness(catalog: Catalog, embedder: Embedder) -> dict[str, Freshness]:
    """Of the caches of reviewed records. Asking changes neither."""
    repository = catalog.store.repository
    index = open_if_sound(Lexical, folder_of(repository, REVIEWED))
    manifest = index.manifest() if index else {}
    new, outdated = indexing.backlog(catalog, manifest)
    lexical = freshness_of(max(len(new), len(outdated)), exists=index is not None)
    if embedder.identity is None:
        return {"lexical": lexical, "vectors": Freshness("missing", len(catalog.summaries))}
    contents = {manifest[key] for key in manifest.keys() - set(outdated)}
    contents |= {indexing.content_key(indexing.stored_for(catalog, summary)) for summary in new.values()}
    missing = len(Sidecar(repository.cache_dir, embedder).missing(contents))
    return {"lexical": lexical, "vectors": freshness_of(missing, exists=missing < len(contents) or not contents)}


def freshness_of(behind: int, *, exists: bool) -> Freshness:
    return Freshness("missing" if not exists else "behind" if behind else "fresh", behind)
