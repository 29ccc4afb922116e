"""Prints nested answers as trees."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from kb.cli.output import styled
from kb.query.system.view import EdgeView


class Branch(NamedTuple):
    # Already styled, and so already made harmless.
    text: str
    branches: Sequence["Branch"] = ()


def print_tree(root: Branch) -> None:
    click.echo("\n".join([root.text, *_lines(root.branches, "")]))


def section(title: str, branches: Sequence[Branch]) -> list[Branch]:
    """Nothing, if there is nothing under it."""
    return [Branch(styled(title, dim=True), branches)] if branches else []


def leaves(texts: Sequence[object]) -> list[Branch]:
    return [Branch(styled(text)) for text in texts]


def edge_line(edge: EdgeView, *, incoming: bool = False, cited: bool = True) -> str:
    verb = edge.kind.replace("_", " ")
    words = f"{edge.source} {verb} it" if incoming else f"{verb} {edge.to}"
    topics = f" [{', '.join(edge.topics)}]" if edge.topics else ""
    where = f"  {edge.evidence[0] if edge.evidence else 'added by a person'}" if cited else ""
    return f"{styled(words + topics)}{styled(where, dim=True)}{flags(stale=edge.stale, pending=edge.pending)}"


def flags(**raised: bool) -> str:
    return "".join(styled(f"  [{name}]", fg="yellow") for name, is_raised in raised.items() if is_raised)


def _lines(branches: Sequence[Branch], indent: str) -> Iterator[str]:
    for number, branch in enumerate(branches, 1):
        fork, below = ("└─ ", "   ") if number == len(branches) else ("├─ ", "│  ")
        yield indent + fork + branch.text
        yield from _lines(branch.branches, indent + below)
