"""Keeps the current folder, which may be an untrusted repository, out of the search for programs."""

import os
from collections.abc import Mapping


def search_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables to set. An empty entry of PATH, which a stray colon makes, also stands for the current folder."""
    folders = [folder for folder in os.get_exec_path(environment) if os.path.isabs(folder.strip('"'))]  # noqa: PTH117
    # Without the second, Windows looks in the current folder whatever PATH says.
    return {"PATH": os.pathsep.join(folders) or os.devnull, "NoDefaultCurrentDirectoryInExePath": "1"}
