"""A whole replacement is stored on the successor, whichever side states it."""

import pytest

from tests.documents.scanning import record, scan

OLD, NEW = "docs/adr/0001-keep-mongodb.md", "docs/adr/0002-use-postgresql.md"


def edges(files):
    return {(found.place.path, old.path) for found in scan(files).decisions for old in found.supersedes}


@pytest.mark.parametrize(
    "old",
    [
        {"status": "Superseded by [2. Use PostgreSQL](0002-use-postgresql.md)"},
        {"status": "superseded by ADR2 for cost reasons"},
        {"status": "⌛ Superseded [0002](0002-use-postgresql.md)"},
        {"status": "Superseded by Use PostgreSQL"},
        {"status": "Remplacé par l'ADR-0002"},
        {"status": "Ersetzt durch ADR 2"},
        {"header": "Superseded-By: 2"},
        {"header": "> Note: this SEP was replaced by [the next][1].\n\n[1]: ./0002-use-postgresql.md#decision"},
    ],
)
def test_stated_by_the_predecessor(old):
    assert edges({OLD: record("Keep MongoDB", **old), NEW: record()}) == {(NEW, OLD)}


@pytest.mark.parametrize(
    "new",
    [
        {"status": "Accepted\n\nSupersedes [1. Keep MongoDB](0001-keep-mongodb.md)"},
        {"status": "Accepted (supersedes ADR-0001)"},
        {"header": "Replaces: /old/place/20190722-keep-mongodb.md"},
        {"more": "## Links\n\n- Supersedes [it](https://example.org/shop/blob/main/docs/adr/0001-keep-mongodb.md)"},
        {"more": "Much has changed. This decision supersedes ADR 1."},
        {"more": "ADR-1 is superseded by this decision."},
    ],
)
def test_stated_by_the_successor(new):
    assert edges({OLD: record("Keep MongoDB"), NEW: record(**new)}) == {(NEW, OLD)}


@pytest.mark.parametrize(
    "sentence",
    [
        "This ADR partly supersedes ADR-1.",
        "This supersedes ADR-1's storage layout.",
        "This supersedes ADR-1 for uploads.",
        "This supersedes the retry rule in ADR-1.",
        "This does not supersede ADR-1.",
        "ADR-7 supersedes ADR-1.",
        "This replaces 1 server.",
        "Supersedes: https://example.org/shop/pull/1",
        "Supersedes: RFC 1",
    ],
)
def test_what_is_not_a_whole_replacement(sentence):
    assert edges({OLD: record("Keep MongoDB"), NEW: record(header=sentence)}) == set()


def test_one_record_may_replace_several():
    files = {OLD: record(), NEW: record(), "docs/adr/0003-c.md": record(header="Supersedes: ADR-1, and ADR-2")}
    assert edges(files) == {("docs/adr/0003-c.md", OLD), ("docs/adr/0003-c.md", NEW)}


def test_a_number_means_the_record_in_the_same_sequence():
    files = {
        path: record()
        for path in ("orders/adr/0001-a.md", "carts/adr/0001-a.md", "carts/adr/0002-b.md", "carts/adr/0003-c.md")
    }
    files["orders/adr/0002-b.md"] = record(header="Supersedes: ADR-1\nSuperseded by: ADR-3")
    assert edges(files) == {("orders/adr/0002-b.md", "orders/adr/0001-a.md")}


def test_a_number_that_two_records_share_gets_a_warning():
    twins = {OLD: record("Use MongoDB"), "docs/adr/0001-twin.md": record("Twin")}
    findings = scan(twins | {NEW: record(header="Supersedes: ADR-1")})
    assert not any(found.supersedes for found in findings.decisions)
    (warning,) = findings.warnings
    assert '"ADR-1"' in warning.message and OLD in warning.message


def replaced_by_redis(text, path="adr/0002-files.md"):
    old, new = scan({path: text, "adr/0005-redis.md": record("5. Use Redis")}).decisions
    return old.status, new.supersedes == (old.place,)


@pytest.mark.parametrize(
    "header",
    [
        "## Status\n\nSuperseded\n\nSee [ADR-5](0005-redis.md) for the present design.",
        "## Status\n\nSuperseded\n\n[ADR-5](0005-redis.md)",
        "## Status\n\nSuperseded by:\n\n- [ADR-5](0005-redis.md)",
        "Status: Superseded by our later choice of [Redis](0005-redis.md)",
        "> **Superseded** by [ADR-5](0005-redis.md)",
        "> This record has been superseded. See ADR-5.",
        "ADR-2 has been superseded by ADR-5.",
        "ADR-5 supersedes this decision.",
    ],
)
def test_less_direct_ways_to_name_the_successor(header):
    assert replaced_by_redis(f"# 2. Use files\n\n{header}\n\n## Decision\n\nFiles.") == ("superseded", True)


@pytest.mark.parametrize(
    "header",
    [
        "## Status\n\nSuperseded\n\nThe cache of ADR-5 was never built.",
        "ADR-3 has been superseded by ADR-5.",
        "ADR-5 supersedes this decision's file layout.",
    ],
)
def test_a_mention_near_the_word_is_no_successor(header):
    assert not replaced_by_redis(f"# 2. Use files\n\n{header}\n\n## Decision\n\nFiles.")[1]


def test_a_successor_behind_a_named_link():
    text = "Files\n=====\n\nStatus\n------\n\nSuperseded by `the new store`_\n\n.. _the new store: 0005-redis.md\n"
    assert replaced_by_redis(text, "adr/0002-files.rst") == ("superseded", True)


def test_an_address_finds_a_successor_that_was_renumbered():
    status = "Superseded by [ADR 16](https://example.org/o/r/blob/main/docs/adr/0016-compliance.md)"
    files = {
        "0014-compliance": record("Compliance", status=status),
        "0016-uploads": record("Uploads"),
        "0025-compliance": record("Compliance"),
    }
    found = scan({f"docs/adr/{name}.md": text for name, text in files.items()}).decisions
    assert [one.number for one in found if one.supersedes] == ["ADR-25"]
