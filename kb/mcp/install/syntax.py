"""What the editors of JSON and TOML have in common."""

import re
from typing import Any, Protocol

# The way to a value: keys, and at the end perhaps a place in a list.
Keys = tuple[str | int, ...]


class Syntax(Protocol):
    def read(self, text: str) -> dict[str, Any]:
        """Raises Unreadable."""

    def put(self, text: str, keys: Keys, value: Any) -> str:
        """Sets a value, and makes what leads to it. The place after a list's last adds to the list."""

    def drop(self, text: str, keys: Keys) -> str:
        """Removes a value that is there."""


def line_end(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"
