"""Rust. A module's key is its path, less `.rs`. A folder's own file stands for the folder."""

import posixpath
import re

from kb.sources.code.languages.language import FilesOf, Language, folders_above, nearest

_CRATE_ROOTS = ("lib", "main")
# The parts of a nested `use` come with spaces between them.
_STEP = re.compile(r"\w+")


def crate_named(name: str) -> str:
    """The key of the top file of each library to which a Cargo.toml gives that name."""
    return f":crate named {name}"


def _module_keys(path: str, package: str) -> list[str]:
    folder, name = posixpath.split(stem := path.removesuffix(".rs"))
    if name not in _CRATE_ROOTS:
        return [folder if name == "mod" else stem]
    # By convention a library is named after the folder that holds its src/.
    library = posixpath.basename(folder.removesuffix("/src")).replace("-", "_")
    return [folder, f"{folder}/:crate", *([f":library {library}"] if name == "lib" else [])]


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    first, *steps = _STEP.findall(module) or ["self"]
    key = _start(first, importer, files_of)
    if key is None:
        return None
    for step in steps:
        key = posixpath.dirname(key) if step == "super" else posixpath.join(key, step)
    return key if files_of(key) else None


def _start(name: str, importer: str, files_of: FilesOf) -> str | None:
    own = _module_keys(importer, "")[0]
    if name == "crate":
        folders = (folder.removesuffix("/") for folder in folders_above(importer))
        return next((folder for folder in folders if files_of(f"{folder}/:crate")), None)
    relative = {"self": own, "super": posixpath.dirname(own)}.get(name, posixpath.join(own, name))
    if files_of(relative):
        return relative
    libraries = nearest(files_of(crate_named(name)), importer) or files_of(f":library {name}")
    return _module_keys(libraries[0], "")[0] if len(libraries) == 1 else None


RUST = Language(
    family="rust",
    queries=("rust",),
    identifiers=frozenset({"identifier", "type_identifier"}),
    module_keys=_module_keys,
    locate=_locate,
    bare_modules=True,
    submodule_separator="/",
)
