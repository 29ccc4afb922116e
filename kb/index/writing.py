"""What writing any index of words takes: its schema, its keys, and the commit."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import tantivy

from kb.base.files import remove
from kb.index.lexical import ANALYZER, WordIndex, encode
from kb.index.terms import analyzer

_WRITER_BYTES = 64_000_000


def writer_for(kind: type[WordIndex[Any, Any]], folder: Path, old: WordIndex[Any, Any] | None) -> tantivy.IndexWriter:
    """It goes on from `old`, or else starts the folder afresh."""
    index = old.index if old else _create(folder, kind.field_weights)
    return index.writer(_WRITER_BYTES, num_threads=1)


def _create(folder: Path, text_fields: Iterable[str]) -> tantivy.Index:
    builder = tantivy.SchemaBuilder()
    for name in ("key", "content", "day"):
        builder.add_integer_field(name, indexed=True, fast=True)
    for name in ("names", "labels"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in sorted(text_fields):
        builder.add_text_field(name, tokenizer_name=ANALYZER)
    builder.add_bytes_field("stored", stored=True)
    remove(folder)
    folder.mkdir(parents=True)
    index = tantivy.Index(builder.build(), str(folder))
    index.register_tokenizer(ANALYZER, analyzer())
    return index


def new_document(key: int, content: int, stored: object, names: list[str], labels: list[str]) -> tantivy.Document:
    document = tantivy.Document(names=names, labels=labels)
    document.add_integer("key", key)
    document.add_integer("content", content)
    document.add_bytes("stored", encode(stored))
    return document


def commit(writer: tantivy.IndexWriter, own_documents: Mapping[str, object]) -> None:
    """kb's own documents say what the index was built from, and are committed as one with it."""
    for name, value in own_documents.items():
        writer.delete_documents_by_term("names", name)
        document = tantivy.Document(names=[name])
        document.add_bytes("stored", encode(value))
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


def key_of(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(msgspec.msgpack.encode(value), digest_size=8).digest(), signed=True)


def digest_of(contents: Iterable[int]) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(sorted(contents))).hexdigest()[:16]
