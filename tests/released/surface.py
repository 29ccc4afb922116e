"""Everything that a program can lean on, one line each. surface.txt holds the lines that were released.

Running this module adds the new lines to that file. It never takes one away.
"""

import inspect
import tempfile
from pathlib import Path

import click
import pytest

import kb
from kb.cli.main import cli
from tests.released.stored import FORMATS, unpack
from tests.released.tour import tour
from tests.support.agents import over_stdio
from tests.support.repos import isolate

SNAPSHOT = Path(__file__).with_name("surface.txt")

# The keys inside these are data, such as the name of a service. A flow's steps hold more of the same.
_KEYED_BY_DATA = ("kind", "status", "grounding", "scope", "tracks")
_REPEATING = "steps[].steps[]"


def released():
    return set(SNAPSHOT.read_text("utf-8").splitlines())


def surface(home, monkeypatch):
    shop = unpack(FORMATS[0], home)
    lines = {*_options(), *_python(), *_mcp(shop)}
    for command, result in tour(shop, home, monkeypatch):
        lines |= {f"json: kb {command}: {key}" for key in _keys(result)}
    return lines


def commands(command=cli, path="kb"):
    yield path, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")


def _options():
    for path, command in commands():
        yield f"command: {path}"
        arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
        for parameter in command.params:
            is_argument = parameter in arguments
            for flag in (
                [f"<{arguments.index(parameter) + 1}>"] if is_argument else parameter.opts + parameter.secondary_opts
            ):
                yield f"command: {path} {flag}"
                yield from (f"command: {path} {flag} {value}" for value in getattr(parameter.type, "choices", ()))


def _python():
    for name in kb.__all__:
        yield f"python: kb.{name}"
        if inspect.isfunction(function := getattr(kb, name)):
            for place, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
                position = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{place}: "
                yield f"python: kb.{name}({position}{parameter.name})"


def _mcp(shop):
    with over_stdio(shop.path, "--allow-propose") as agent:
        for tool in agent.ask("list_tools").tools:
            yield f"mcp: {tool.name}"
            yield from (f"mcp: {tool.name} takes {key}" for key in _properties(tool.input_schema))
            yield from (f"mcp: {tool.name} gives {key}" for key in _properties(tool.output_schema))
        yield from (f"mcp: {one.uri_template}" for one in agent.ask("list_resource_templates").resource_templates)


def _properties(schema):
    """At any depth."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from _properties(part)


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(_REPEATING):
        for key, item in value.items():
            inner = f"{path}.{'*' if path.endswith(_KEYED_BY_DATA) else key}".removeprefix(".")
            yield inner
            yield from _keys(item, inner)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        lines = released() | surface(isolate(Path(folder, "home"), patch), patch)
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
