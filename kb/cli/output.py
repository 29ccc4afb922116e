"""Results go to stdout and all else to stderr. Stored text is made harmless on its way out."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from kb.base.errors import KbError
from kb.base.text import printable

_WARNINGS_SHOWN = 10


def styled(text: object, **style: Any) -> str:
    """The only way by which stored text may enter a line that has colours."""
    return click.style(printable(str(text)), **style) if style else printable(str(text))


def say(text: object = "") -> None:
    click.echo(printable(str(text)))


def note(text: object) -> None:
    click.echo(printable(str(text)), err=True)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        click.echo(f"{styled('warning:', fg='yellow')} {styled(warning)}", err=True)


def warning_once() -> Callable[[Iterable[str]], None]:
    """A `warn` that does not repeat itself."""
    said: set[str] = set()

    def warn_of_new(warnings: Iterable[str]) -> None:
        new = [warning for warning in warnings if warning not in said]
        said.update(new)
        warn(new)

    return warn_of_new


def warn_briefly(warnings: Sequence[object], how_to_see_all: str) -> None:
    warn(warnings[:_WARNINGS_SHOWN])
    if len(warnings) > _WARNINGS_SHOWN:
        note(f"There are {len(warnings) - _WARNINGS_SHOWN:,} more warnings. {how_to_see_all}")


def error(failure: KbError) -> None:
    click.echo(f"{styled('error:', fg='red', bold=True)} {styled(failure.message)}", err=True)
    for hint in failure.hints:
        note(f"  {hint}")


def print_json(result: dict[str, Any]) -> None:
    import json

    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(result), indent=2))


def has_terminal() -> bool:
    """A stream that was closed before kb started is None."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
