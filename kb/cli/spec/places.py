"""Files that the command line names, as seen from where `-C` points."""

from pathlib import Path

import click

from kb.base.links import without_planted_link


def located(path: Path) -> Path:
    return without_planted_link(Path(click.get_current_context().obj, path))


def spec_or_file(name: str) -> str:
    """A spec's name stays as it is."""
    path = located(Path(name))
    return str(path) if path.is_file() or Path(name).is_file() else name
