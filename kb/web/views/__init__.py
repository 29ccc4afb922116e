"""The views. Each is a module here, a script in assets/, perhaps a stylesheet there, and a line in this table.

The module's `data(edition)` names the view's data files, each with a function that makes its content. The script reads
the one named KEY with `kb.load("VIEW/KEY")`.
"""

import importlib
from collections.abc import Callable, Mapping
from typing import NamedTuple

from kb.web.edition import Edition

Data = Mapping[str, Callable[[], object]]


class View(NamedTuple):
    name: str
    # Its word in the navigation, if it is there.
    label: str = ""
    # It holds private matter, so no export has it.
    local_only: bool = False
    # Scripts in assets/ that are loaded before its own. A library that the build could not fetch is skipped.
    needs: tuple[str, ...] = ()

    def data(self, edition: Edition) -> Data:
        data: Data = importlib.import_module(f"{__name__}.{self.name}").data(edition)
        return data


_DIAGRAM = ("vendor/dagre.min.js", "layout.js", "viewport.js", "diagram.js", "details.js", "explorer.js")

VIEWS = (
    View("decisions", "Decisions"),
    View("record"),
    View("timeline", "Timeline", needs=(*_DIAGRAM, "as-of.js")),
    View("map", "Map", needs=_DIAGRAM),
    View("logic", "Business logic", needs=_DIAGRAM),
    View("bridge", "Bridge", local_only=True),
    View("health", "Health"),
    View("triage", "Triage", local_only=True),
)
