"""What the shell offers for an argument. Every command loads this, so its imports wait until Tab is pressed."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb.base.errors import KbError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def files(ctx: click.Context, param: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return click.Path().shell_complete(ctx, param, incomplete)


def folders(ctx: click.Context, param: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    return click.Path(file_okay=False).shell_complete(ctx, param, incomplete)


def ids(ctx: click.Context, _: click.Parameter, incomplete: str) -> "list[CompletionItem]":
    """Reviewed and pending records alike, each with its title."""
    from click.shell_completion import CompletionItem

    from kb.base.repository import Repository
    from kb.base.text import printable
    from kb.index.catalog import Catalog
    from kb.index.scope import PENDING
    from kb.store.store import Store

    try:
        snapshot = Catalog(Store(Repository(Path(*ctx.find_root().params["folders"]))), PENDING).snapshot
        found = sorted(record_id for record_id in snapshot.records if record_id.startswith(incomplete))
    except KbError:
        # A message would land in the middle of the line being typed. The command gives it when it runs.
        return []
    return [CompletionItem(name, help=printable(" ".join(snapshot.title(name).split()))) for name in found]
