"""A failure names its cause, says that nothing was created, and shows no key."""

import json

import pytest

from kb.base.user_settings import UserSettings
from tests.export.specs import FILE, SPEC, TABLE, TITLES, approve, export, spec_text, tasks
from tests.export.stand_in import KEY

NOTHING = "Nothing was created or changed."


def test_the_default_addresses():
    settings = UserSettings()
    assert (settings.linear_url, settings.notion_url) == ("https://api.linear.app", "https://api.notion.com")
    assert settings.jira_url is None


def test_a_dry_run_needs_no_key_and_a_real_one_says_which(shop, service, monkeypatch):
    variable = next(name for name, value in service.environment.items() if value == KEY)
    monkeypatch.delenv(variable)
    planned = json.loads(export(shop, service, "--dry-run", "--json").out)["results"]
    assert [one["title"] for one in planned] == (["Add refunds"] if service.name == "notion" else TITLES)
    assert TABLE in export(shop, service, "--dry-run").out
    error = export(shop, service, status=2).err
    assert f"{variable} is not set" in error and NOTHING in error and not service.requests

    monkeypatch.setenv(variable, "wrong-key")
    refused = export(shop, service, "--json", status=2)
    assert "Not valid: " in refused.err and "… (HTTP 401)" in refused.err and variable in refused.err
    assert "wrong-key" not in refused.err + refused.out and NOTHING in refused.err


def test_an_unknown_place_a_redirect_and_long_throttling(shop, service):
    option = {"linear": "--team=NOPE", "jira": "--project=NOPE", "notion": f"--parent={'f' * 32}"}[service.name]
    error = export(shop, service, option, status=2).err
    assert " has no " in error and NOTHING in error
    service.requests.clear()
    service.answer_all_with = 307, None, {"Location": f"{service.url}/elsewhere"}
    assert "HTTP 307" in export(shop, service, status=2).err and len(service.requests) == 1
    service.answer_all_with = *service.throttled[:2], {"Retry-After": "3600"}
    assert "asks for 3600 seconds" in export(shop, service, status=2).err


@pytest.mark.parametrize(
    ("changes", "options", "said"),
    [
        ({"table": {"depends_on": ["mail"]}}, [], "cycle"),
        ({"mail": {"description": "word " * 7000}}, [], "Jira takes 32,767"),
        ({"mail": None}, ["--task", "mail"], "Its tasks are: table, api."),
    ],
)
def test_bad_tasks_stop_the_export_before_its_first_request(shop, jira, changes, options, said):
    approve(shop, plan=tasks(**changes))
    error = export(shop, jira, *options, status=2).err
    assert said in error and NOTHING in error and not jira.requests


def test_only_what_is_approved_goes_out_unless_the_user_says_otherwise(shop, jira, tmp_path, home):
    draft = tmp_path / "draft.md"
    draft.write_text(spec_text(plan=tasks(table={"title": "😀 " * 200})))
    assert "not approved" in shop.kb("export", "jira", str(draft)).err
    assert jira.titles() == TITLES
    shop.kb("export", "jira", str(draft), "--pending")
    assert "has not been reviewed" in jira.text(jira.titles()[0]) and jira.text(jira.titles()[0]).count("😀") == 200
    shop.knowledge.commit({FILE: None})
    assert f"{SPEC} is not approved" in shop.kb("export", "jira", str(draft), status=2).err
    files = [path for folder in (shop.path, home) for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


@pytest.mark.parametrize("address", ["http://jira.example.org", f"https://me:{KEY}@jira.example.org"])
def test_an_address_that_would_expose_the_key_is_not_stored(shop, address):
    error = shop.kb("config", "jira_url", address, status=2).err
    assert "https://" in error and KEY not in error


def test_a_shallow_clone_is_told_to_fetch_the_rest(shop, jira):
    shop.commit({"README.md": "Later"})
    shallow = shop.clone("shallow", "--depth=1", "--no-single-branch")
    assert "--unshallow" in export(shallow, jira, status=2).err and not jira.requests
