"""The field merge: a person's change beats kb's, the later scan beats the earlier, and two people conflict."""

from hypothesis import given
from hypothesis import strategies as st

from kb.records.fields import ORDER, REJECTED, WHY, hashes_of
from kb.records.merge import NOTHING, Version, merge_pages
from kb.records.page import BODY, Page, write_record

BASE = {"id": "a-1", "title": "base", "status": "base", BODY: "base", WHY: "base"}
NAMES = ["title", "status", "number", BODY, WHY, REJECTED]

acts = st.dictionaries(
    st.sampled_from(NAMES), st.tuples(st.sampled_from(["person", "kb"]), st.sampled_from(["one", "two", "three", None]))
).map(lambda acts: {name: act for name, act in acts.items() if act[1] != BASE.get(name)})


def version(acts):
    page, extracted = Page.parse(write_record(BASE), markdown=True), dict(BASE)
    for name, (who, value) in acts.items():
        page = page.with_value(name, value, ORDER)
        if who == "kb":
            extracted[name] = value
    return Version(Page.parse(page.render(), markdown=True), hashes_of(extracted))


def reread(page):
    return Page.parse(page.render(), markdown=True).values


def edited(old, new):
    return Version(Page.parse(write_record(BASE).replace(old.encode(), new.encode()), markdown=True), hashes_of(BASE))


@given(acts, acts, st.booleans())
def test_each_field_gets_the_value_that_the_rules_give_it(ours, theirs, theirs_is_later):
    page, conflicts = merge_pages(version({}), version(ours), version(theirs), theirs_is_later=theirs_is_later)
    for name in NAMES:
        in_time_order = [side[name] for side in ((ours, theirs) if theirs_is_later else (theirs, ours)) if name in side]
        by_people = {value for who, value in in_time_order if who == "person"}
        assert (name in conflicts) == (len(by_people) == 2)
        if len(by_people) < 2:
            expected = by_people.pop() if by_people else in_time_order[-1][1] if in_time_order else BASE.get(name)
            assert reread(page).get(name) == expected


@given(acts, acts)
def test_it_does_not_matter_which_side_is_ours(one, other):
    there = merge_pages(version({}), version(one), version(other), theirs_is_later=True)
    back = merge_pages(version({}), version(other), version(one), theirs_is_later=False)
    assert set(there.conflicts) == set(back.conflicts)
    assert there.conflicts or reread(there.page) == reread(back.page)


@given(acts)
def test_merging_with_an_unchanged_or_equal_side_changes_no_byte(ours):
    for theirs in ({}, ours):
        assert merge_pages(version({}), version(ours), version(theirs)).page.render() == version(ours).page.render()


def test_a_declined_update_stays_declined():
    declined = Version(version({}).page, hashes_of(BASE | {"title": "one"}))
    page, conflicts = merge_pages(version({}), declined, version({"title": ("kb", "one")}))
    assert (page.values["title"], conflicts) == ("base", [])


def test_an_edit_survives_a_merge_from_an_empty_base():
    page, conflicts = merge_pages(NOTHING, version({"title": ("person", "one"), WHY: ("person", None)}), version({}))
    assert (reread(page)["title"], WHY in reread(page), conflicts) == ("one", False, [])


def test_comments_and_unknown_keys_from_both_sides_are_kept():
    ours = edited("title: base\nstatus: base", "# Ours.\ntitle: base\nstatus: base  # beside")
    theirs = edited("title: base\nstatus: base", "# Theirs.\ntitle: base\nstatus: done\npriority: 3  # high")
    page, conflicts = merge_pages(version({}), ours, theirs)
    assert conflicts == []
    assert "# Ours.\n# Theirs.\ntitle: base\nstatus: done  # beside\npriority: 3  # high\n" in page.render().decode()
