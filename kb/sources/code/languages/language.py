"""What a query cannot say about a language. docs/reference/extending.md explains how to add one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

# The files that answer to a module key, in order, or the values that manifests give a key.
# It is the only way in which an entry may learn of other files.
FilesOf = Callable[[str], Sequence[str]]

# Among `constructors`, a method that is named after its class.
CLASS_NAME = "<class name>"


@dataclass(frozen=True, kw_only=True)
class Language:
    # Languages of one family can call each other.
    family: str
    # Files in queries/, less `.scm`.
    queries: tuple[str, ...]
    # The types of the nodes that are plain names.
    identifiers: frozenset[str]
    # (path, declared package) -> the module keys that the file answers to. The first is its own module or package.
    module_keys: Callable[[str, str], Sequence[str]]
    # (module as written, importing path, files_of) -> its module key, or None if it is not in the project.
    locate: Callable[[str, str, FilesOf], str | None]
    # The name that an import binds when it gives neither @alias nor @name.
    local_name: Callable[[str], str] | None = None
    # Joins a module's key and a member's name into the key of a module inside it.
    submodule_separator: str | None = None
    # The member that a module stands for when it is itself called or searched.
    default_export: str | None = None
    # Files with the same first module key see each other's top-level names, and pass on none of their imports.
    package_scope: bool = False
    # Declared package -> the further packages whose names a file sees, nearest first.
    outer_packages: Callable[[str], Sequence[str]] | None = None
    # A class may go on in other files, and a name that is only declared may be defined in one.
    open_scopes: bool = False
    # A call needs no brackets, so it looks the same as reading a variable.
    bare_calls: bool = False
    # A mark before a member's name that is no part of it.
    member_sigil: str = ""
    # A bare name in a method may be a member of its class.
    implicit_this: bool = False
    # The code of a class's body sees the members before it, though its methods do not.
    body_sees_members: bool = False
    # Methods may share a name, and their definitions show how many arguments each takes.
    overloads: bool = False
    # A module can be named without being imported.
    bare_modules: bool = False
    # Source -> source of the same length that the grammar is better able to read.
    simplify: Callable[[bytes], bytes] | None = None
    constructors: tuple[str, ...] = ()
    # The method that runs when an object is called.
    call_method: str | None = None


@lru_cache(maxsize=1024)
def folders_above(path: str) -> tuple[str, ...]:
    """Nearest first, each with its last slash. The top is ""."""
    return (*(path[: index + 1] for index in range(len(path) - 1, -1, -1) if path[index] == "/"), "")


def nearest(paths: Sequence[str], origin: str) -> Sequence[str]:
    """Those that share the most folders with `origin`. The programs of one repository may use the same names."""
    if len(paths) < 2:
        return paths
    folder = next(folder for folder in folders_above(origin) if any(path.startswith(folder) for path in paths))
    return [path for path in paths if path.startswith(folder)]
