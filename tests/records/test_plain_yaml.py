import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from kb.base import yaml_writing
from kb.base.yaml_plain import plain_mapping

LOOKALIKES = ["null", "True", "12", "007", "0o17", "0x1f", "1e3", "1.5", "1_000", "2024-03-11", "2024-03-11 10:00:00"]
texts = st.sampled_from(LOOKALIKES) | st.from_regex(r"[a1][ae01 :#.'\",\[{*_-]{0,4}", fullmatch=True)
scalars = texts | st.integers() | st.booleans() | st.dates()
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2), max_leaves=4
)


def by_the_library(mapping):
    return yaml_writing._dumped(mapping)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.dictionaries(texts, values, max_size=2))
def test_what_the_quick_writer_writes_is_what_the_library_would(mapping):
    assert plain_mapping(mapping) in (None, by_the_library(mapping))


def test_an_ordinary_header_needs_no_library():
    header = {
        "title": "Use PostgreSQL (for orders), as Ops' plan says",
        "number": "12",
        "date": datetime.date(2024, 3, 11),
        "applies_to": ["services/orders/**"],
        "sources": [{"path": "docs/adr/0012.md", "lines": [1, 2], "at": {"blob": "9c1e0b7d"}}],
    }
    assert plain_mapping(header) == by_the_library(header)
