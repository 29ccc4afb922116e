"""A record's file survives being read, changed and written."""

import datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from kb.base.errors import Unreadable
from kb.base.yaml_writing import as_read, write_mapping
from kb.records.fields import ORDER, WHY, edited_fields, hashes_of, record_fields
from kb.records.page import BODY, Page, write_record
from kb.records.parsing import parse_record

TRAPS = [
    "no",
    "Yes",
    "on",
    "~",
    "null",
    "1e3",
    "0o17",
    "012",
    "1_000",
    "12:30",
    "2024-03-11",
    "---",
    "a: b",
    "#",
    "*x",
    "=",
    "<<",
]
texts = st.one_of(st.sampled_from(TRAPS), st.text(min_size=1), st.text("01e.:-_ #'\"\n", min_size=1))
keys = st.text("abcdefgh_", min_size=1, max_size=4)
values = st.recursive(
    texts,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(keys, inner, min_size=1, max_size=3),
    max_leaves=6,
)
prose = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")) | st.text("ab #\n-<")

BY_HAND = """\
---
# Checked with the platform team.
id: use-postgresql-7f3a9c
kind: decision
title:   "Use PostgreSQL"
owner: platform   # ask in their channel
status: proposed  # for now
tags:
- storage   # the main one
- orders
# The end.
---

Orders move.

## Why

Refunds.

## Notes

A paragraph of our own.
"""


def parse(data):
    return Page.parse(data if isinstance(data, bytes) else data.encode(), markdown=True)


@given(st.dictionaries(keys, values, min_size=1))
def test_what_is_written_reads_back_the_same_in_every_yaml_reader(header):
    text = write_mapping(header)
    assert Page.parse(text.encode(), markdown=False).values == header
    assert yaml.safe_load(text) == header
    assert YAML(typ="safe", pure=True).load(text) == header


@given(texts, prose, prose, st.lists(prose, max_size=3), st.dates())
def test_an_extracted_record_matches_its_own_hashes(title, decision, why, rejected, date):
    fields = record_fields({"id": "a-1", "kind": "decision", "title": title, "date": date}, decision, why, rejected)
    data = write_record(fields)
    assert edited_fields(parse(data), hashes_of(fields)) == []
    assert parse(data).render() == data
    assert (parse_record(data).header.title, parse_record(data).header.date) == (title, date)


@given(
    st.lists(st.tuples(st.sampled_from(["title", "status", "tags", "date", "owner"]), st.none() | values), max_size=4)
)
def test_setting_fields_changes_only_them(edits):
    page = parse(BY_HAND)
    expected = dict(page.values)
    for name, value in edits:
        page = page.with_value(name, value, ORDER)
        expected[name] = as_read(value)
    text = page.render().decode()
    assert parse(text).values == {name: value for name, value in expected.items() if value is not None}
    assert "# Checked with the platform team.\nid: use-postgresql-7f3a9c\nkind: decision\n" in text
    assert text.endswith(BY_HAND[BY_HAND.index("# The end.") :])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_changed_status_is_the_only_change_in_the_bytes(encoding, newline):
    def saved(text):
        return text.replace("Refunds", "Café").replace("\n", newline).encode(encoding)

    edited = parse(saved(BY_HAND)).with_value("status", "accepted").render()
    assert edited == saved(BY_HAND.replace("proposed  #", "accepted  #"))


def test_a_comment_on_a_list_item_outlives_a_change_to_the_list():
    text = parse(BY_HAND).with_value("tags", ["billing", "storage"]).render().decode()
    assert "# the main one" in text
    assert parse(text).values["tags"] == ["billing", "storage"]


def test_a_new_field_goes_to_its_usual_place():
    page = (
        parse(BY_HAND).with_value("date", datetime.date(2024, 3, 11), ORDER).with_value("## Rejected", "- MySQL", ORDER)
    )
    text = page.render().decode()
    assert "# for now\ndate: 2024-03-11\ntags:" in text
    assert "Refunds.\n\n## Rejected\n\n- MySQL\n\n## Notes" in text


def test_sections_are_fields_of_their_own():
    page = parse(BY_HAND).with_value(WHY, None).with_value(BODY, "Orders moved.")
    assert page.body == "Orders moved.\n\n## Notes\n\nA paragraph of our own."


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"Use PostgreSQL"', "Storage: PostgreSQL", 5, "put quotes around"),
        ("# The end.\n---", "# The end.", 1, "never closed"),
        ("---\n# Checked", "# Checked", 1, "must begin with"),
        ("Refunds.", "<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> other", 18, "conflict markers"),
        ("owner: platform", "owner: &a x\nother: *a", 7, "aliases"),
        ("owner: platform", "title: again", 6, "given twice"),
        ("owner: platform", "owner: " + "[" * 40 + "]" * 40, 6, "nested more than 32"),
        ("status: proposed", "status: maybe", 7, "must be one of: accepted"),
        ("status: proposed", "Status: proposed", 7, "must be spelled `status`"),
        ("status: proposed", "date: 03/04/2024", 7, "'03/04/2024', but must be a date"),
        ("id: use-postgresql-7f3a9c", "id: ../../etc", 3, "`id`"),
        ("kind: decision\n", "", 1, "`kind` is missing"),
        ("Refunds.", "x" * 1_100_000, 1, "larger than 1024 KiB"),
        ("platform   #", "plat\x07form #", 6, "control character"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_record_is_refused_with_its_line(old, new, line, words):
    with pytest.raises(Unreadable) as refusal:
        parse_record(BY_HAND.replace(old, new).encode())
    assert words in refusal.value.message
    assert refusal.value.line == line


def test_what_has_only_one_meaning_is_forgiven():
    text = "---\nid: a-1\nkind: Decision\ntitle: 1984\nstatus: ACCEPTED\ntags: no\ndeciders:\n---"
    header = parse_record(text.encode()).header
    assert (header.title, header.status, header.tags, header.deciders) == ("1984", "accepted", ("no",), ())


@given(
    st.lists(
        st.sampled_from([*BY_HAND.splitlines(True), "...\n", "  x: [\n", "? a\n", "{a: b}\n", "\t", "\x85", "a: |\n"])
    )
)
def test_any_text_is_either_read_whole_or_refused(lines):
    data = ("---\n" + "".join(lines) + "\n---\n").encode()
    try:
        page = parse(data)
    except Unreadable as refusal:
        assert refusal.line >= 1
    else:
        assert page.render() == data
