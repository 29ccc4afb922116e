"""Brings a lexical index level with the files."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import tantivy

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.base.locks import taking_turns
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.base.text import decode_text, printable
from kb.index import lexical
from kb.index.catalog import Catalog
from kb.index.filters import labels_of
from kb.index.lexical import Lexical, State, Stored, open_if_sound
from kb.index.scope import Scope
from kb.index.terms import indexable
from kb.index.writing import commit, digest_of, key_of, new_document, writer_for
from kb.records.numbers import number_key
from kb.records.summary import Summary
from kb.records.types import Source
from kb.sources.documents import EXTRACTOR_VERSION
from kb.store.store import Store


class Backlog(NamedTuple):
    """What an index lacks or has too many of, by key."""

    new: dict[int, Summary]
    outdated: list[int]


def update(repository: Repository, scope: Scope, progress: Progress, *, rebuild: bool = False) -> Lexical:
    folder = lexical.folder_of(repository, scope)
    # The refs are read inside the lock, so that a slow process cannot put an older state over a newer one.
    with taking_turns(folder.with_suffix(".lock")):
        catalog = Catalog(Store(repository), scope)
        old = None if rebuild else open_if_sound(Lexical, folder)
        manifest = old.manifest() if old else {}
        new, outdated = backlog(catalog, manifest)
        if old and not new and not outdated and old.state == _state(catalog, manifest.values()):
            return old
        writer = writer_for(Lexical, folder, old)
        for key in outdated:
            writer.delete_documents_by_term("key", key)
            del manifest[key]
        for key in progress(new, "Indexing words"):
            stored = stored_for(catalog, new[key])
            manifest[key] = content_key(stored)
            writer.add_document(document_for(key, manifest[key], stored))
        commit(writer, {lexical.MANIFEST: manifest, lexical.STATE: _state(catalog, manifest.values())})
        return Lexical(folder)


def backlog(catalog: Catalog, manifest: dict[int, int]) -> Backlog:
    wanted = {_key(catalog, summary): summary for summary in catalog.summaries.values()}
    # In order of source, so that a log of many decisions is read once.
    new = sorted(
        wanted.keys() - manifest.keys(), key=lambda key: ([s.path for s in wanted[key].sources], wanted[key].id)
    )
    return Backlog({key: wanted[key] for key in new}, [key for key in manifest if key not in wanted])


def stored_for(catalog: Catalog, summary: Summary) -> Stored:
    text = "\n\n".join(filter(None, (_source_text(catalog, source) for source in summary.sources)))
    return Stored(summary, catalog.snapshot.records[summary.id].body, text)


def content_key(stored: Stored) -> int:
    """Of all that vectors are made from."""
    return key_of([stored.summary.title, stored.body, stored.text])


def _key(catalog: Catalog, summary: Summary) -> int:
    """Of all that a document is made from, without reading any of it."""
    blobs = [blob for source in summary.sources for blob in catalog.source_files(source).values()]
    present = list(filter(catalog.store.objects.has, blobs))
    return key_of([EXTRACTOR_VERSION, summary, catalog.snapshot.files[summary.file], present])


def _source_text(catalog: Catalog, source: Source) -> str:
    sidecars = [blob for path, blob in catalog.source_files(source).items() if path != source.path]
    try:
        excerpt = catalog.excerpt(source)
        extras = [decode_text(catalog.store.objects.read(blob, MAX_DOCUMENT_BYTES)) for blob in sidecars]
    except Unreadable:
        # The scan reports such a source. The record can still be found by its own words.
        excerpt, extras = None, []
    return "\n\n".join(filter(None, [excerpt.text if excerpt else None, *extras, source.quote]))


def _state(catalog: Catalog, contents: Iterable[int]) -> State:
    store = catalog.store
    return State(
        # A problem may pass without any ref moving, as when a partial clone downloads a blob.
        stamp="" if catalog.problems else lexical.stamp_of(store.repository, store.refs, store.source_branch),
        source_branch=store.source_branch,
        commit=catalog.commit,
        code_commit=catalog.code_commit,
        digest=digest_of(contents),
        has_proposals=bool(store.topics),
        problems=[msgspec.structs.replace(problem, file=printable(problem.file)) for problem in catalog.problems],
        notes=catalog.notes,
    )


def document_for(key: int, content: int, stored: Stored) -> tantivy.Document:
    summary = stored.summary
    paths = [source.path for source in summary.sources]
    names = [summary.id, *(path.lower() for path in paths), *filter(None, [number_key(summary.number or "")])]
    record = "\n".join([summary.title, stored.body, *summary.tags, *summary.services, *summary.applies_to])
    document = new_document(key, content, stored, names, sorted(labels_of(summary)))
    if summary.day:
        document.add_integer("day", summary.day.toordinal())
    document.add_text("record", indexable(record))
    # A record that a person wrote is its own source, and must not rank lower for having no other.
    document.add_text("text", indexable("\n".join([stored.text or record, *summary.deciders])))
    return document
