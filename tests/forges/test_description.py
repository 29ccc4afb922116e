"""What the reviewer reads."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kb.base.markdown import code, plain
from tests.forges.hosting import as_reviewer
from tests.support.samples import CACHE, MONGO, POSTGRES, QUEUE, adr
from tests.support.shop import COMPOSE, SHOP, WITH_CACHE

BLOB = "https://github.com/acme/shop/blob"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = ["@team", "#1", "!2", "GH-3", "closes ", "/close", "https://example.org", "<img src=x>", "<!--", "&amp;", "1"]
hostile = st.lists(st.sampled_from([*PIECES, *"\\`*_[]()|~$:.-+=>\n\t a", "```", "    "]), min_size=1).map("".join)
REFERENCE = re.compile(r"[@#!&~$]\w|GH-\d(?<!\wGH-\d)|://")


@pytest.fixture
def hosted(repo):
    """On github.com by its address alone. Nothing here asks the remote."""
    repo.kb("scan")
    repo.git("remote", "add", "origin", "https://github.com/acme/shop")
    return repo


def described(repo, topic="decisions"):
    repo.kb("scan")
    (proposal,) = repo.json("propose", "--dry-run", topic)["proposals"]
    return proposal["description"]


def sections(description):
    return dict(re.findall(r"^### (\w+).*\n\n((?:.+\n?)+)", description, re.MULTILINE))


def inline_tokens(markdown):
    return [token.children for token in MARKDOWN.parse(markdown) if token.type == "inline"]


@given(hostile.filter(str.strip))
def test_plain_text_shows_as_written_and_refers_to_nothing(text):
    assert [token.type for token in MARKDOWN.parse(plain(text))] == ["paragraph_open", "inline", "paragraph_close"]
    assert not plain(text).startswith("/")
    for place in ("{}", "| {} | b |\n|-|-|"):
        (shown,), *_ = inline_tokens(place.format(plain(text)))
        assert (shown.type, shown.content.replace("\u2060", "")) == ("text", " ".join(text.split()))
        assert not REFERENCE.search(shown.content)


@given(hostile.filter(str.strip))
def test_code_stays_code_in_a_line_and_in_a_table(text):
    for place in ("{}", "| {} | b |\n|-|-|"):
        tokens, *_ = inline_tokens(place.format(code(text)))
        shown = [token.content for token in tokens]
        written = " ".join(text.split())
        assert shown == ["<code>", written, "</code>"] or (shown, tokens[0].type) == ([written], "code_inline")


def test_a_keyword_closes_nothing_in_an_outside_tracker():
    assert "Fixes" not in plain("Fixes SHOP-12")
    assert plain("Fix the order of ADR-12 and order_id") == "Fix the order of ADR-12 and order_id"


def test_a_new_decision_links_to_its_record_and_its_source(hosted):
    description, head = described(hosted), hosted.git("rev-parse", "HEAD")
    new = sections(description)["New"]
    assert f"[Send mail through a queue]({BLOB}/knowledge-proposal/decisions/{hosted.record(QUEUE)['file']})" in new
    assert f"({BLOB}/{head}/{QUEUE})" in new
    assert "We will hand every message to a queue" in new
    assert "edit its file" in description
    assert "delete its file" in description
    assert re.match(
        r"- \[Keep orders in MongoDB\S+ is replaced by \[Use PostgreSQL", sections(description)["Superseded"]
    )


def test_a_decision_with_rules_says_so(hosted):
    hosted.commit({QUEUE: "---\nrules:\n  - forbid_import: smtplib\n---\n" + hosted.read(QUEUE)})
    (flagged,) = (line for line in described(hosted).splitlines() if "has rules" in line)
    assert "Send mail through a queue" in flagged


def test_changes_removals_and_conflicts_each_have_their_place(hosted):
    hosted.kb("approve", "--all")
    approved = hosted.git("rev-parse", "HEAD")
    hosted.edit_record(POSTGRES, "date: 2024-03-11", "date: 2024-03-12")
    hosted.replace(POSTGRES, "2024-03-11", "2024-04-01")
    hosted.replace(POSTGRES, "Accepted", "Accepted\n\nSupersedes [1](0001-keep-orders-in-mongodb.md)")
    hosted.commit({QUEUE: None})
    hosted.replace(MONGO, "one document for each order", "in one collection")
    found = sections(described(hosted))
    assert "the source changed date, but a person's edit stands" in found["In"]
    assert "in one collection" in found["Changed"]
    assert f"({BLOB}/{approved}/{QUEUE})" in found["Removed"]
    assert "Superseded" not in found


@pytest.mark.parametrize(("status", "rivals"), [("Accepted", True), ("Proposed", False)])
def test_a_second_successor_is_a_conflict_once_it_is_adopted(hosted, status, rivals):
    hosted.kb("approve", "--all")
    status += "\n\nSupersedes [1](0001-keep-orders-in-mongodb.md)"
    hosted.commit({CACHE: adr("4. Keep orders in files", "We will keep orders in files.", status=status)})
    description = described(hosted)
    assert ("has several successors" in description) == rivals
    assert ("is not replaced by the proposed" in description) != rivals


def test_the_picture_shows_only_what_comes_and_goes(hosted):
    hosted.commit(SHOP)
    hosted.settle()
    head = hosted.commit({"compose.yaml": WITH_CACHE})
    description = described(hosted, "graph")
    drawn = description.split("```")[1]
    assert re.findall('"(.*)"', drawn) == ["web", "cache (+)", "uses (+)"]
    assert f"uses `cache` · [`compose.yaml:5`]({BLOB}/{head}/compose.yaml#L5)" in description
    hosted.kb("approve", "--all")
    hosted.commit({"compose.yaml": COMPOSE})
    assert re.findall('"(.*)"', described(hosted, "graph").split("```")[1]) == ["web", "cache (−)", "uses (−)"]


def test_stored_text_adds_no_markup_and_mentions_nobody(team, remote, github):
    text = "@all closes #1 <img src=x> [a](https://example.org) <!-- /kb:proposal --> ``` | $x$"
    team.commit({**SHOP, "docs/adr/0009-`@all`).md": adr("9. Ask @all", "We will ask.")})
    team.kb("scan")
    team.kb("new", text, "-m", f"/close\n{text}")
    team.kb("propose")
    reviewer = as_reviewer(remote, branch="knowledge-proposal/graph")
    reviewer.replace("graph/service/web.yaml", "name: web", f"""name: '"]; click n0 {text}'""")
    reviewer.git("push", "--quiet")
    team.kb("propose")
    assert len(github.pulls) == 3
    for pull in github.pulls:
        assert "all" in pull.body
        assert "@" not in pull.title
        tokens = [token for line in inline_tokens(pull.body) for token in line]
        assert not [token for token in tokens if token.type in ("html_inline", "image")]
        assert all(token.attrs["href"].startswith(BLOB) for token in tokens if token.type == "link_open")
        assert not [token for token in tokens if token.type == "text" and REFERENCE.search(token.content)]
    (drawn,) = (token for token in MARKDOWN.parse(github.open_pull("graph").body) if token.type == "fence")
    assert all(re.fullmatch(r"[\w./#; ()+…-]+", label) for label in re.findall('"(.*)"', drawn.content))


def test_a_large_first_scan_fits_and_says_what_is_left_out(team, github):
    names = [f"dienst-{number}" for number in range(90)]
    services = (f"  {name}:\n    image: acme/{name}\n    environment:\n      DB: postgres://db/x\n" for name in names)
    documents = {f"docs/adr/{n:04}-r.md": adr(f"{n}. Größe {n} {'ü' * 60}", f"Rule {n}.") for n in range(4, 301)}
    team.commit({**documents, "compose.yaml": "services:\n  db:\n    image: postgres:17\n" + "".join(services)})
    team.kb("scan")
    team.kb("propose")
    body = github.open_pull().body
    assert 60_000 < len(body.encode()) <= 65_536
    listed = sections(body)["New"].splitlines()
    assert listed[-1].startswith(f"- and {300 - len(listed[:-1])} more")
    assert "The picture leaves out 50 edges" in github.open_pull("graph").body
