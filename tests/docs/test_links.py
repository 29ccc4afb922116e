"""Every page can be reached, and every link leads somewhere."""

import posixpath
import re
from urllib.parse import urlsplit

import pytest

from tests.docs.pages import PAGES, anchors, links
from tests.generated import ROOT


def _targets(page):
    """Each relative link, as a path from the top and an anchor."""
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            path = posixpath.join(posixpath.dirname(page), link.path) if link.path else page
            yield posixpath.normpath(path), link.fragment


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_and_their_anchors_resolve(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in _targets(page)
        if not (ROOT / path).exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_is_in_a_table_of_pages():
    listed = {path for index in ("README.md", "docs/reference/README.md") for path, _ in _targets(index)}
    assert set(PAGES) - listed - {"README.md"} == set()


def test_pages_that_the_source_points_to_exist():
    sources = "\n".join(path.read_text("utf-8") for path in (ROOT / "kb").rglob("*.py"))
    named = set(re.findall(r"(?<![\w/`])docs/[\w/-]+\.md", sources))
    assert named
    assert named <= set(PAGES)
