"""What the shell offers for an argument. Every command loads this, so its imports wait until Tab is pressed."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb.base.errors import KbError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from kb.store.snapshot import Snapshot


def files(ctx: click.Context, param: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return click.Path().shell_complete(ctx, param, incomplete)


def folders(ctx: click.Context, param: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return click.Path(file_okay=False).shell_complete(ctx, param, incomplete)


def ids(ctx: click.Context, _: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    """Reviewed and pending records alike, each with its title."""
    return _offered(ctx, incomplete, lambda snapshot: snapshot.records)


def ids_and_nodes(ctx: click.Context, _: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return _offered(ctx, incomplete, lambda snapshot: [*snapshot.records, *snapshot.nodes])


def dismissed_ids(ctx: click.Context, _: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return _offered(ctx, incomplete, lambda snapshot: [key for key in snapshot.entries if snapshot.unit(key).dismissed])


def specs(ctx: click.Context, _: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return _offered(
        ctx, incomplete, lambda snapshot: [key for key, one in snapshot.records.items() if one.header.kind == "spec"]
    )


def specs_or_files(ctx: click.Context, param: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    """bash cannot offer both at once."""
    return specs(ctx, param, incomplete) or files(ctx, param, incomplete)


def _offered(
    ctx: click.Context, incomplete: str, chosen: "Callable[[Snapshot], Iterable[str]]"
) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    from kb.base.repository import Repository
    from kb.base.text import printable
    from kb.index.catalog import Catalog
    from kb.index.scope import PENDING
    from kb.store.store import Store

    # The shell has not expanded the line yet.
    folder = Path(*map(os.path.expanduser, ctx.find_root().params["folders"]))
    try:
        snapshot = Catalog(Store(Repository(folder)), PENDING).snapshot
        found = sorted(name for name in chosen(snapshot) if name.startswith(incomplete))
        return [CompletionItem(name, help=printable(" ".join(snapshot.title(name).split()))) for name in found]
    except KbError:
        # A message would land in the middle of the line being typed. The command gives it when it runs.
        return []
