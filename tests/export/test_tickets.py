"""Tasks become tickets once, and follow the spec from then on."""

import json
import time

from tests.export.specs import API, MAIL, TABLE, TITLES, approve, export, other_clone, tasks
from tests.support.samples import MONGO, POSTGRES

CHAIN = sorted([(TABLE, API), (API, MAIL)])


def actions(repo, server, *options):
    return {one["id"]: one["action"] for one in json.loads(export(repo, server, "--json", *options).out)["results"]}


def test_tickets_carry_their_tasks_relations_and_pinned_sources_through_throttling(shop, tracker):
    records, pinned = shop.records(), shop.git("rev-parse", "HEAD")
    approve(shop, plan=tasks([records[POSTGRES]["id"], records[MONGO]["id"]]))
    shop.commit({MONGO: None})
    tracker.throttle_every = 3
    result = export(shop, tracker)
    assert (tracker.titles(), tracker.links()) == (TITLES, CHAIN)
    binding, lapsed = tracker.text(TABLE).split("Cited, but not binding")
    assert records[POSTGRES]["id"] in binding and "accepted" in binding and "services/orders/db.py" in binding
    assert f"https://github.com/acme/shop/blob/{pinned}/{POSTGRES}" in binding
    assert records[MONGO]["id"] not in binding and records[MONGO]["id"] in lapsed and "superseded" in lapsed
    assert f"/blob/{pinned}/{MONGO}" in lapsed and "has superseded" in result.err
    assert "refund(id: int | None)" in tracker.text(API) and "One mail for each refund" in tracker.text(MAIL)

    tracker.writes.clear()
    shop.commit({"README.md": "Later still"})
    assert set(actions(other_clone(shop), tracker).values()) == {"unchanged"}
    assert not tracker.writes


def test_a_lost_reply_makes_no_duplicate_and_a_namesake_is_not_touched(shop, tracker):
    namesake = tracker.add(API, "Cancelled long ago")
    before = repr(namesake)
    tracker.lose = {("create", 2)} | ({("link", 1)} if tracker.name == "linear" else set())
    export(shop, tracker)
    export(shop, tracker)
    assert (tracker.titles(), tracker.links(), repr(namesake)) == ([API, *TITLES], CHAIN, before)


def test_a_killed_export_is_finished_from_another_clone(shop, tracker):
    tracker.hang = {("create", 2)}
    with shop.spawn("export", tracker.name, "add-refunds") as child:
        try:
            assert tracker.hanging.wait(60)
        finally:
            child.kill()
    assert actions(other_clone(shop), tracker) == {"table": "unchanged", "api": "unchanged", "mail": "created"}
    assert set(actions(shop, tracker).values()) == {"unchanged"}
    assert (tracker.titles(), tracker.links()) == (TITLES, CHAIN)


def test_one_task_can_be_exported_alone_and_is_linked_later(shop, tracker):
    assert "api waits for table" in export(shop, tracker, "--task", "api").err
    assert tracker.titles() == [API]
    export(shop, tracker, "--task", "table")
    assert (tracker.titles(), tracker.links()) == ([API, TABLE], [(TABLE, API)])


def test_changes_follow_the_spec_and_what_people_did_stays(shop, tracker):
    approve(shop, plan=tasks(docs={"title": "Document it", "depends_on": ["table", "api", "mail"]}))
    export(shop, tracker)
    tracker.relate(TABLE, MAIL)
    assert set(actions(shop, tracker).values()) == {"unchanged"} and len(tracker.links()) == 6
    approve(shop, plan=tasks(mail={"title": "Tell the shopper", "depends_on": []}))
    tracker.writes.clear()
    assert actions(shop, tracker) == {"table": "unchanged", "api": "unchanged", "mail": "updated", "docs": "left"}
    assert tracker.writes == ["unlink", "update"]
    assert [blocker for blocker, blocked in tracker.links() if blocked == "Tell the shopper"] == [TABLE]


def test_what_was_deleted_or_archived_stays_so_until_it_is_asked_for(shop, tracker):
    export(shop, tracker)
    tracker.remove(MAIL)
    tracker.archive(API)
    tracker.writes.clear()
    other = other_clone(shop)
    assert actions(other, tracker) == {"table": "unchanged", "api": "archived", "mail": "deleted"}
    assert not tracker.writes
    assert actions(other, tracker, "--restore") == {"table": "unchanged", "api": "restored", "mail": "restored"}
    assert set(actions(shop, tracker).values()) == {"unchanged"}


def test_a_refusal_half_way_says_what_was_and_was_not_created(shop, tracker):
    tracker.refuse = {("create", 2)}
    error = export(shop, tracker, status=2).err
    assert (
        "The workspace is full" in error
        and "Created: table (PAY-1)." in error
        and "Not created or updated: api, mail." in error
    )
    export(shop, tracker)
    assert (tracker.titles(), tracker.links()) == (TITLES, CHAIN)


def test_jira_finds_its_tickets_in_a_busy_project_whether_or_not_the_search_knows_them(shop, jira):
    def others_work():
        for number in range(150):
            jira.add(f"Other {number}")

    export(shop, jira, "--task", "table")
    others_work()
    jira.catch_up()
    others_work()
    other = other_clone(shop)
    assert actions(other, jira) == {"table": "unchanged", "api": "created", "mail": "created"}
    assert set(actions(shop, jira).values()) == {"unchanged"}
    others_work()
    jira.catch_up()
    assert set(actions(other_clone(shop, "third"), jira).values()) == {"unchanged"}


def test_jira_is_not_asked_again_while_an_unanswered_creation_may_be_under_way(shop, jira, monkeypatch):
    handle = jira.reply
    monkeypatch.setattr(jira, "reply", lambda *request: None if request[1].endswith("/issue") else handle(*request))
    assert "Begun, and perhaps not finished: table." in export(shop, jira, status=2).err
    monkeypatch.setattr(jira, "reply", handle)
    assert "may still be carried out" in export(shop, jira, status=2).err
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    export(shop, jira)
    assert jira.titles() == TITLES
