"""Paths in a repository, as text. Its top folder is "."."""

import posixpath
from collections.abc import Iterator


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "."


def joined(folder: str, relative: str) -> str:
    """It may lie outside the repository, and then matches none of its paths."""
    return posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))


def upwards(path: str) -> Iterator[str]:
    """The path itself, then each folder that holds it, ending with "."."""
    while path != ".":
        yield path
        path = folder_of(path)
    yield "."
