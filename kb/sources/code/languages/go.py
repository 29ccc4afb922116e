"""Go. A package's key is its folder."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from kb.sources.code.languages.language import FilesOf, Language, folders_above, nearest

_MAJOR_VERSION = re.compile(r"[/.]v(?:[2-9]|\d\d+)$")
_PUBLIC_HOSTS = ("github.com", "gitlab.com", "bitbucket.org", "golang.org")
# The folders of the standard library that hold further packages.
_STANDARD = re.compile(
    r"(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index|io|log|math|mime|net|os"
    r"|path|regexp|runtime|sync|testing|text|time|unicode)/"
)


def module_named(name: str) -> str:
    """The key of the go.mod files that declare it."""
    return f":module {name}"


def module_in(folder: str) -> str:
    """The key of the name that a folder's go.mod declares."""
    return f":module in {folder}"


def _module_keys(path: str, package: str) -> list[str]:
    folder = posixpath.dirname(path)
    return [f"{folder}:test"] if package.endswith("_test") else [folder, f"{folder}:package {package}"]


def _local_name(module: str) -> str:
    return posixpath.basename(_MAJOR_VERSION.sub("", module)).removeprefix("go-").removesuffix("-go")


def _folders_meant(module: str, roots: Sequence[str]) -> Iterator[str]:
    """A module's name is a repository's address, or ends like the folder that the module starts in."""
    steps = module.split("/")
    lengths = (3,) if steps[0] in _PUBLIC_HOSTS else (1, 2, 3)
    for start in range(1, len(steps)):
        name = _MAJOR_VERSION.sub("", "/".join(steps[:start])).split("/")
        for root in roots:
            if len(name) in lengths or (root and name[-1].startswith(posixpath.basename(root[:-1]))):
                yield root + "/".join(steps[start:])


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    """An import is a module's name and then a folder in it. The longest name counts."""
    for name in folders_above(f"{module}/")[:-1]:
        for manifest in nearest(files_of(module_named(name[:-1])), importer):
            folder = (manifest.removesuffix("go.mod") + module[len(name) :]).removesuffix("/")
            if files_of(folder):
                return folder
    if any(files_of(module_in(folder)) for folder in folders_above(importer)):
        return None
    return _locate_by_ending(module, importer, files_of)


def _locate_by_ending(module: str, importer: str, files_of: FilesOf) -> str | None:
    """With no go.mod, the module starts in some folder above the importer."""
    if _STANDARD.match(module) or "/" not in module:
        return None
    own, roots = posixpath.dirname(importer), folders_above(importer)
    keys = list(_folders_meant(module, roots))
    tops = (root.removesuffix("/") for root in roots)
    keys += [top for top in tops if files_of(f"{top}:package {_local_name(module)}")]
    return next((key for key in keys if files_of(key) and (key != own or importer.endswith("_test.go"))), None)


GO = Language(
    family="go",
    queries=("go",),
    identifiers=frozenset({"identifier", "type_identifier", "package_identifier"}),
    module_keys=_module_keys,
    locate=_locate,
    local_name=_local_name,
    package_scope=True,
)
