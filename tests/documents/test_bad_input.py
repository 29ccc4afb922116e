"""What cannot be read is refused with its cause, and nothing else ever goes wrong."""

import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.sources.documents import excerpts, read_document, settle, stated_alone
from tests.documents.scanning import only, record

NESTED_LIST = "".join(f"{'  ' * depth}- item\n\n" for depth in range(80))
REFUSED = {
    "larger than 2 MB": ("a.md", "a" * (MAX_DOCUMENT_BYTES + 1)),
    "binary": ("a.md", record() + "\0"),
    "empty": ("a.md", "\n"),
    "Git LFS": ("a.md", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 3\n"),
    "conflict": ("a.md", record(status="<<<<<<< ours\nAccepted\n=======\nRejected\n>>>>>>> theirs")),
    "30,000 lines": ("a.md", "a\n" * 30_001),
    "10,000 lines": ("a.rst", "a\n" * 10_001),
    "cells": ("a.md", "|" * 60_001),
    "nests": ("a.md", NESTED_LIST),
    "32 levels": ("a.rst", NESTED_LIST),
    "levels deep": ("a.md", f"---\nstatus: {'[' * 40}{']' * 40}\n---\n"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(cause):
    name, text = REFUSED[cause]
    with pytest.raises(Unreadable, match=cause):
        read_document(f"adr/0001-{name}", text.encode(), {})


@pytest.mark.parametrize("sidecar", [b"status: [accepted", b"just words", b"\0"])
def test_a_broken_sidecar_is_named(sidecar):
    with pytest.raises(Unreadable, match=r"keps/1-a/kep\.yaml"):
        read_document("keps/1-a/README.md", record().encode(), {"keps/1-a/kep.yaml": sidecar})


def test_conflict_markers_shown_as_an_example_are_fine():
    assert only(record(more="```\n<<<<<<< ours\n=======\n>>>>>>> theirs\n```")).status == "accepted"


def test_importing_and_settling_load_no_parser():
    code = "import sys, kb.sources.documents as d; d.settle({}, set()); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"markdown_it", "docutils", "babel", "dateutil", "yaml"}.isdisjoint(loaded)


PIECES = [
    *(
        "\n",
        "\n\n",
        " ",
        "  ",
        "# ",
        "## ",
        "== ",
        "====\n",
        "---\n",
        "- ",
        "* ",
        "> ",
        "|",
        "|-|-|\n",
        "|===\n",
        "```\n",
    ),
    *(
        "**",
        "*",
        "`",
        ":",
        "::",
        ".",
        "[",
        "]",
        "(",
        ")",
        "<",
        ">",
        "{",
        "}",
        "<tr><td>",
        ".. note:: ",
        "\\",
        "ß",
        "İ",
        "½",
        "²",
    ),
    *("Status", "Date", "Title", "Decision", "Context", "Options", "Alternatives", "Option 1", "(a) ", "accepted"),
    *(
        "Supersedes ",
        "superseded by ",
        "ADR-1",
        "1",
        "03/04/2024",
        "2024-03-21",
        "[a](0001-a.md)",
        "We chose it, because ",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text(max_size=80)
PATHS = st.sampled_from(["adr/0002-b.md", "DECISIONS.md", "adr/0002-b.rst", "decisions.rst", "decisions.adoc"])


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(PATHS, TEXTS, st.booleans())
def test_any_text_is_read_or_refused(path, text, included):
    with suppress(Unreadable):
        reading = read_document(path, text.encode(), {}, included=included)
        findings = settle({path: reading}, {path})
        assert bool(findings.decisions) != bool(findings.skipped)
        assert len({found.place for found in findings.decisions}) == len(findings.decisions)
        for found, alone in zip(findings.decisions, stated_alone(path, reading), strict=False):
            assert found.title.strip() and "\n" not in found.title
            assert max(len(found.decision), len(found.why)) <= 620
            assert (found.title, found.status, found.decision) == (alone.title, alone.status, alone.decision)
            assert found.place.anchor in excerpts(path, text.encode())
