"""kb keeps a team's decisions as plain files in git. The names in `__all__` are public, and all else is private."""

from typing import TYPE_CHECKING

from kb.base.errors import KbError

if TYPE_CHECKING:
    from kb.api import graph, list_records, log, search, show, why

__all__ = ["KbError", "graph", "list_records", "log", "search", "show", "why"]


def __getattr__(name: str) -> object:
    # Every command imports this module, and most need none of what the API loads.
    if name in __all__:
        from kb import api

        return getattr(api, name)
    raise AttributeError(f"module 'kb' has no attribute {name!r}")
