"""A spec becomes one Notion page, whole and in order."""

from tests.export.notion_server import PARENT, text_of
from tests.export.specs import SPEC, approve, export, other_clone
from tests.support.samples import MONGO

ITEMS = [f"Item {number}" for number in range(130)]
CODE = "".join(f"{number:04}" for number in range(1000)) + "😀" * 1000
LONG = "".join(f"- {item}\n" for item in ITEMS) + f"\n```text\n{CODE}\n```"


def test_a_long_page_that_is_killed_half_way_is_finished_in_place_from_another_clone(shop, notion):
    approve(shop, LONG)
    namesake = notion.add("Add refunds")
    notion.lose, notion.hang = {("create", 1)}, {("append", 1)}
    with shop.spawn("export", "notion", SPEC) as child:
        try:
            assert notion.hanging.wait(60)
        finally:
            child.kill()
    assert ITEMS[0] in notion.lines() and ITEMS[-1] not in notion.lines()
    notion.throttle_every, notion.lose = 4, {("append", 2)}
    export(other_clone(shop), notion)
    assert notion.lines()[1:134] == ["Goal", *ITEMS, CODE, "Tasks"] and notion.lines().count(CODE) == 1
    assert len(notion.titles()) == 2 and not notion.children[namesake["id"]]
    notion.writes.clear()
    assert "unchanged" in export(shop, notion).out and not notion.writes


def test_only_what_changed_is_written_and_what_people_wrote_stays(shop, notion):
    nested = "- a\n  - b\n    - c\n\n| x | y |\n|---|---|\n| 1 | [two](https://example.org/) |"
    approve(shop, f"First\n\nSecond\n\n{nested}")
    export(shop, notion)
    remark = {"type": "paragraph", "paragraph": {"rich_text": [{"text": {"content": "A remark"}}]}}
    notion.insert(notion.newest, 3, [remark], "a-person")
    kept = {block["id"] for block in notion.blocks() if text_of(block) != "Second"}
    for integration, word in (("second-integration", "Changed"), ("third-integration", "Changed again")):
        notion.bot = integration
        approve(shop, f"First\n\n{word}\n\n{nested}", title="Refund orders")
        assert "left on the page: 1" in export(shop, notion).err
    assert notion.lines()[2:11] == ["First", "Changed again", "A remark", "a", "b", "c", "", "x|y", "1|two"]
    assert kept < {block["id"] for block in notion.blocks()} and notion.writes.count("retitle") == 1


def test_a_moved_page_is_found_and_a_deleted_one_stays_deleted(shop, notion):
    mongo = shop.records()[MONGO]["id"]
    approve(shop, f"Orders stay in MongoDB [kb:{mongo}].")
    export(shop, notion)
    assert notion.lines()[1] == f"Not binding, whatever the text below says: {mongo}."
    notion.children[PARENT].clear()
    assert "unchanged" in export(other_clone(shop), notion).out
    notion.pages[notion.newest]["in_trash"] = True
    assert "--restore" in export(shop, notion).err and not notion.titles()
    export(shop, notion, "--restore")
    assert notion.titles() == ["Add refunds"]
