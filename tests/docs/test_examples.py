"""The `sh` blocks of the README and the guides really run, in order, and print what the page shows."""

import pytest

from tests.docs.pages import PAGES, examples, languages_of_blocks
from tests.docs.shell import first_missing, run_example

GUIDES = [page for page in PAGES if not page.startswith("docs/reference/") and examples(page)]
# The fixtures for what a page takes for granted, beyond the shop.
TAKEN_FOR_GRANTED = {
    "docs/rules.md": ["reviewed"],
    "docs/agents.md": ["reviewed"],
    "docs/chats.md": ["model"],
    "docs/specs.md": ["reviewed"],
    "docs/repositories.md": ["reviewed", "neighbours"],
}


@pytest.mark.parametrize("page", GUIDES)
def test_a_page_runs_from_top_to_bottom(page, shop, request):
    for fixture in TAKEN_FOR_GRANTED.get(page, ()):
        request.getfixturevalue(fixture)
    for example in examples(page):
        printed = run_example(shop, example)
        assert first_missing(example.shown, printed) is None, printed


def test_no_example_escapes_by_the_name_of_its_block():
    assert set(TAKEN_FOR_GRANTED) < set(GUIDES)
    assert [page for page in PAGES if languages_of_blocks(page) & {"", "bash", "shell", "console"}] == []


def test_shown_output_must_be_there_and_in_order():
    assert first_missing("one … four\nfive", "one two\n  three four five") is None
    assert first_missing("two\none", "one two") == "one"
