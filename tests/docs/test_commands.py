"""Every kb command in the docs, in a block or in a sentence, fits the real command line."""

import re
import shlex
from itertools import takewhile

import click
import pytest

from kb.cli.main import cli
from tests.docs.pages import PAGES, examples, inline_code

PLACEHOLDER = re.compile(r"[A-Z…\[\]|:.]+")
SHELL_OPERATORS = {">", ">>", "|", "&&"}


def parse(line, *, whole):
    """Raises click's error. A command in a sentence is not `whole`: it may stop short, and have placeholders."""
    words = list(takewhile(lambda word: word not in SHELL_OPERATORS, shlex.split(line, comments=True)[1:]))
    command, context = cli, None
    while isinstance(command, click.Group) and words:
        context = click.Context(command, parent=context)
        _, rest, _ = command.make_parser(context).parse_args(words)
        if not rest:
            return
        command, words = command.get_command(context, rest[0]), rest[1:]
        if command is None:
            raise click.UsageError(f"No such command: {rest[0]}")
    if isinstance(command, click.Group):
        return
    if not whole:
        words = _with_last_value(command, words)
    context = click.Context(command, parent=context)
    values, extra, _ = command.make_parser(context).parse_args(words)
    if extra:
        raise click.UsageError(f"Too many arguments: {extra}")
    for parameter in command.params:
        _check_value(parameter, values.get(parameter.name), context, whole)


def _with_last_value(command, words):
    """A sentence may name an option without its value, as in `kb graph --at`."""
    options = (one for one in command.params if isinstance(one, click.Option) and not one.is_flag)
    return [*words, "VALUE"] if words and any(words[-1] in option.opts for option in options) else words


def _check_value(parameter, value, context, whole):
    given = [one for one in (value if isinstance(value, list | tuple) else [value]) if isinstance(one, str)]
    if whole and parameter.required and not given:
        raise click.MissingParameter(param=parameter)
    for text in given:
        if not isinstance(parameter.type, click.Path) and (whole or not PLACEHOLDER.fullmatch(text)):
            parameter.type.convert(text, parameter, context)


def _fault(line, *, whole):
    try:
        parse(line, whole=whole)
    except click.UsageError as error:
        return f"{line}: {error.format_message()}"
    return None


@pytest.mark.parametrize("page", PAGES)
def test_commands_parse(page):
    lines = [(line, True) for example in examples(page) for line in example.lines]
    lines += [(code, False) for code in inline_code(page)]
    faults = [_fault(line, whole=whole) for line, whole in lines if line.startswith("kb ")]
    assert list(filter(None, faults)) == []


@pytest.mark.parametrize(
    "line",
    ["kb scam", "kb spec old", "kb scan --quick", "kb scan main", "kb list --kind story", "kb config modle x"],
)
def test_a_wrong_command_is_noticed_even_in_a_sentence(line):
    assert _fault(line, whole=False)


def test_only_a_sentence_may_leave_an_argument_out():
    assert _fault("kb supersede ADR-1", whole=True)
    assert not _fault("kb supersede ADR-1 --by", whole=False)
