"""A spec's text stays text in each tracker's markup."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import ValidationError
from markdown_it import MarkdownIt

from kb.remotes.trackers.adf import to_adf
from kb.remotes.trackers.markdown import to_markdown
from kb.remotes.trackers.notion_blocks import batches, to_blocks
from kb.remotes.trackers.prose import Run, literal, paragraph, parse
from tests.export.schemas import adf, check_jira, check_notion

HOSTILE = """\
# Title with **`code` in bold**

@everyone <mention-user url="u"/> <img src=x> ![pixel](https://example.org/p.png) https://example.org/bare
Wow\\![meant](https://example.org/a_(b)) [script](javascript:alert(1)) [file](../a.md) ~~gone~~

- > ## Quoted heading
  > ***
-
- - deep
    | a | b |
    |---|---|
    | `x\\|y` | |

````
```
````

```
```
"""


def tokens(markdown):
    parsed = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [token for block in parsed for token in [block, *(block.children or ())]]


def test_only_the_link_that_was_meant_survives():
    blocks = parse(HOSTILE)
    markdown, document, page = to_markdown(blocks), to_adf(blocks), list(to_blocks(blocks))
    adf().validate(document)
    check_notion("AppendBlockChildren", {"block_id": "id", "children": page})
    assert [token.attrs["href"] for token in tokens(markdown) if token.type == "link_open"] == [
        "https://example.org/a_%28b%29"
    ]
    assert not {token.type for token in tokens(markdown)} & {"image", "html_inline", "html_block"}
    assert "@everyone" not in markdown and "https://example.org/bare" not in markdown
    for written in (json.dumps(document), json.dumps(page)):
        assert re.findall(r'"(?:href|url)": "(.*?)"', written) == ["https://example.org/a_(b)"]
        assert all(text in written for text in ("@everyone <mention-user", "p.png", "Quoted heading", "deep", "x|y"))


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from("tbcl"), st.text("![]()<>`*_\\|#-:a \n", min_size=1, max_size=8)), max_size=4)
)
def test_no_text_can_start_markup_of_its_own(parts):
    make = {
        "t": Run,
        "b": lambda text: Run(text, ("strong",)),
        "c": literal,
        "l": lambda text: Run(text, url="https://example.org"),
    }
    found = tokens(to_markdown([paragraph(*(make[kind](text) for kind, text in parts))]))
    allowed = {"paragraph", "inline", "text", "strong", "code_inline", "link"}
    assert {re.sub("_open|_close", "", token.type) for token in found} <= allowed
    assert {token.attrs["href"] for token in found if token.type == "link_open"} <= {"https://example.org"}


def test_notion_gets_long_tables_and_nested_lists_whole_and_within_its_limits():
    rows = "".join(f"| row{number} |\n" for number in range(1100))
    nested = "".join(f"  - sub{number}\n" for number in range(150))
    sent = [json.dumps(batch) for batch in batches(to_blocks(parse(f"| head |\n|---|\n{rows}\n- top\n{nested}")))]
    expected = [*(f"row{number}" for number in range(1100)), *(f"sub{number}" for number in range(150))]
    assert re.findall(r"(?:row|sub)\d+", "".join(sent)) == expected
    for request in sent:
        assert len(re.findall('"cells"|"rich_text"', request)) <= 1000
        assert all(len(block[block["type"]].get("children", ())) <= 100 for block in json.loads(request))


def test_the_schemas_refuse_what_is_wrong():
    with pytest.raises(ValidationError):
        check_notion(
            "AppendBlockChildren", {"block_id": "id", "children": [{"code": {"rich_text": [], "language": "x"}}]}
        )
    with pytest.raises(ValidationError):
        check_jira("POST", "/rest/api/3/search/jql", {"jql": "", "startAt": 0})
    with pytest.raises(ValidationError):
        check_jira("POST", "/rest/api/3/issueLink", {"blocker": {}})
