"""The tantivy indexes, for reading. One holds all that a search shows, so a search opens nothing else."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

import msgspec
import tantivy
from tantivy import DocAddress, FieldType, Occur, Query

from kb.base.repository import Repository
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.index.terms import analyzer
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.store.names import Names

T = TypeVar("T")
F = TypeVar("F")
V = TypeVar("V")

# Raise this when the schema, the terms, or anything that a summary derives changes.
VERSION = 2
ANALYZER = "words"
STATE, MANIFEST = "kb:state", "kb:manifest"


class Damaged(Exception):
    """The index is missing or cannot be read, and must be built again."""


class State(msgspec.Struct, kw_only=True):
    """What the index was built from. It is a document of the index, so the two are committed as one."""

    stamp: str
    source_branch: str | None
    commit: str | None
    code_commit: str | None
    # Of the contents of all records. It names the vectors that belong to this state.
    digest: str
    has_proposals: bool
    problems: list[Problem]
    notes: list[str]


class Stored(msgspec.Struct):
    summary: Summary
    body: str
    # The whole text of its sources.
    text: str
    # Its project, in an index of several.
    repo: str = ""


class Match(NamedTuple):
    key: int
    content: int
    score: float
    address: DocAddress


class WordIndex(ABC, Generic[T, F]):
    """A fixed view of an index whose documents each hold a T, and are narrowed by an F. Reading takes no lock."""

    document_type: type[T]
    # One of them is `text`.
    field_weights: ClassVar[dict[str, float]]

    def __init__(self, folder: Path) -> None:
        try:
            self.index = tantivy.Index.open(str(folder))
        except (ValueError, OSError) as error:
            raise Damaged(str(error)) from error
        self.index.register_tokenizer(ANALYZER, analyzer())
        self._schema = self.index.schema
        self._searcher = self.index.searcher()

    @abstractmethod
    def _conditions(self, filters: F) -> list[Query]:
        """What a document must match to pass. kb's own documents must not."""

    def matching(self, terms: Sequence[str], filters: F, limit: int) -> list[Match]:
        """The best by BM25."""
        return self._search([(Occur.Must, self._any_term(terms))], filters, limit)

    def among(self, contents: Sequence[int], terms: Sequence[str], filters: F) -> list[Match]:
        """The documents with those contents, each with its BM25, which is 0 if it has none of the terms."""
        chosen = Query.const_score_query(Query.term_set_query(self._schema, "content", contents), 0.0)
        return self._search([(Occur.Must, chosen), (Occur.Should, self._any_term(terms))], filters)

    def with_phrase(self, terms: Sequence[str], filters: F, limit: int) -> list[Match]:
        def in_field(field: str) -> Query:
            if len(terms) == 1:
                return Query.term_query(self._schema, field, terms[0])
            return Query.phrase_query(self._schema, field, list(terms))

        anywhere = Query.boolean_query([(Occur.Should, in_field(field)) for field in self.field_weights])
        return self._search([(Occur.Must, anywhere)], filters, limit)

    def named(self, names: Sequence[str], filters: F) -> list[Match]:
        return self._search([(Occur.Must, self._any_of("names", names))], filters)

    def stored(self, address: DocAddress) -> T:
        return self._decode(address, self.document_type)

    def rarest_first(self, terms: Iterable[str]) -> list[str]:
        return sorted(terms, key=lambda term: self._searcher.doc_freq("text", term))

    def _search(self, wanted: list[tuple[Occur, Query]], filters: F, limit: int | None = None) -> list[Match]:
        required = self._conditions(filters)
        clauses = [*wanted, *((Occur.Must, Query.const_score_query(query, 0.0)) for query in required)]
        hits = self._searcher.search(Query.boolean_query(clauses), limit or self._searcher.num_docs, count=False).hits
        addresses = [address for _, address in hits]
        keys, contents = (self._searcher.fast_field_values(field, addresses) for field in ("key", "content"))
        return [
            Match(int(key or 0), int(content or 0), score, address)
            for key, content, (score, address) in zip(keys, contents, hits, strict=True)
        ]

    def _any_term(self, terms: Sequence[str]) -> Query:
        return Query.boolean_query(
            [
                (Occur.Should, Query.boost_query(Query.term_query(self._schema, field, term, "freq"), weight))
                for term in terms
                for field, weight in self.field_weights.items()
            ]
        )

    def _any_of(self, field: str, values: Sequence[str]) -> Query:
        return Query.boolean_query([(Occur.Should, Query.term_query(self._schema, field, v, "basic")) for v in values])

    def _own_document(self, name: str, target: type[V]) -> V:
        hits = self._searcher.search(self._any_of("names", [name]), 1).hits
        if not hits:
            raise Damaged("it was never finished")
        return self._decode(hits[0][1], target)

    def _decode(self, address: DocAddress, target: type[V]) -> V:
        data = self._searcher.doc(address).get_first("stored") or b""
        # tantivy does not check what it reads, and a damaged record must not be shown as the team's word.
        if data[:4] != _checksum(data[4:]):
            raise Damaged("a document fails its checksum")
        return msgspec.msgpack.decode(data[4:], type=target)


class Lexical(WordIndex[Stored, Filters]):
    """The records of one scope. Their names are ids, team's numbers and source paths."""

    document_type = Stored
    # The record repeats the heart of its source, so a word in both counts half as much again.
    field_weights: ClassVar = {"text": 1.0, "record": 0.5}

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.state = self._own_document(STATE, State)
        self.scope_name = folder.name

    def manifest(self) -> dict[int, int]:
        """Each record's key, with the key of its content."""
        return self._own_document(MANIFEST, dict[int, int])

    def contents(self) -> Iterable[int]:
        return self.manifest().values()

    def with_content(self, content: int) -> Stored:
        hits = self._searcher.search(Query.term_query(self._schema, "content", content), 1).hits
        return self.stored(hits[0][1])

    def _conditions(self, filters: Filters) -> list[Query]:
        required = [self._any_of("labels", group) for group in filters.label_groups()]
        if days := filters.days():
            required.append(Query.range_query(self._schema, "day", FieldType.Integer, *days))
        return required


def open_if_sound(kind: Callable[[Path], V], folder: Path) -> V | None:
    try:
        return kind(folder)
    except Damaged:
        return None


def encode(value: object) -> bytes:
    data = msgspec.msgpack.encode(value)
    return _checksum(data) + data


def folder_of(repository: Repository, scope: Scope) -> Path:
    return repository.cache_dir / f"lexical-{VERSION}" / scope.name


def stamp_of(repository: Repository, refs: dict[str, str], source_branch: str | None) -> str:
    """Changes whenever an answer could: a commit on a feature branch leaves it as it is."""
    names = Names(repository)
    branches = (names.branch, names.proposal(""), source_branch or "", "HEAD")
    watched = tuple(ref(branch) for ref in (names.local_ref, names.remote_ref) for branch in branches)
    head = None if source_branch else repository.commit_of("HEAD")
    targets = [(ref, target) for ref, target in refs.items() if ref.startswith(watched)]
    return ascii([names.branch, names.remote, head, targets, zlib.crc32(ascii(list(refs)).encode())])


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
