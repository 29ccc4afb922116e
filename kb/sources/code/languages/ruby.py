"""Ruby. All files share one scope of constants, since most are loaded without being named."""

import posixpath

from kb.sources.code.languages.language import FilesOf, Language, folders_above


def _module_keys(path: str, package: str) -> list[str]:
    return ["", path]


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    folders = folders_above(importer)
    places = [folders[0], *(f"{folder}lib/" for folder in folders)]
    paths = (posixpath.normpath(f"{place}{module.removesuffix('.rb')}.rb") for place in places)
    return next((path for path in paths if files_of(path)), None)


RUBY = Language(
    family="ruby",
    queries=("ruby",),
    identifiers=frozenset({"identifier", "constant"}),
    module_keys=_module_keys,
    locate=_locate,
    package_scope=True,
    open_scopes=True,
    implicit_this=True,
    bare_calls=True,
    member_sigil="@",
    constructors=("initialize",),
)
