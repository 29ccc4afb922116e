"""A program that was written against a released version keeps working."""

from tests.released.surface import commands, released, surface

# It prints a line for each event, and never ends. tests/watch covers its keys.
_ENDLESS = {"kb watch"}


def test_nothing_that_was_released_has_gone_and_nothing_new_is_unlisted(home, monkeypatch):
    now = surface(home, monkeypatch)
    assert sorted(released() - now) == [], "programs depend on these, so they must stay"
    assert sorted(now - released()) == [], "run `make generate`"


def test_every_command_that_prints_json_has_its_keys_listed():
    printing = {path for path, command in commands() if any("--json" in option.opts for option in command.params)}
    listed = {line.split(": ")[1] for line in released() if line.startswith("json: ")}
    assert printing - _ENDLESS == listed
