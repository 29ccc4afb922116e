"""docs/configuration.md names every setting that the code has."""

import re

import pytest

from kb.base.user_settings import UserSettings
from kb.records.types import Settings
from tests.docs.pages import inline_code, read
from tests.generated import ROOT

PAGE = "docs/configuration.md"
# kb sets these for its own children, or they are the system's.
NOT_SETTINGS = {"KB_STARTED_BY", "KB_PUSH_TOKEN", "PYTHONSAFEPATH"}


@pytest.fixture(scope="module")
def source():
    return "\n".join(path.read_text("utf-8") for end in ("py", "yml") for path in (ROOT / "kb").rglob(f"*.{end}"))


def test_the_tables_of_keys_hold_the_team_s_and_the_user_s_settings_and_no_others():
    tables = read(PAGE).partition("## git settings")[0]
    first_cells = " ".join(re.findall(r"^\| (`.+?) \|", tables, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == {*Settings.__struct_fields__, *UserSettings.__struct_fields__}


def test_every_environment_variable_is_named(source):
    own = re.findall(r"\bKB_[A-Z_]+", source)
    others = re.findall(r'(?:environ\.get|\bvariable)\("([A-Z][A-Z\d_]+)"', source)
    tokens = re.findall(r'"((?:GH|GITHUB|GITLAB|JIRA|LINEAR|NOTION)_\w*(?:TOKEN|KEY))"', source)
    assert own and others and tokens
    assert {*own, *others, *tokens} - NOT_SETTINGS - set(inline_code(PAGE)) == set()


def test_every_git_setting_of_kb_is_named(source):
    keys = re.findall(r'(?:config\.get\(|_KEY = |return f)"(kb\.[\w.{}]+)"', source)
    assert len(keys) >= 3
    assert {key.replace("{name}", "name") for key in keys} <= {code.lower() for code in inline_code(PAGE)}
