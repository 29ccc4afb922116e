"""PHP. A module's key is its namespace."""

from kb.sources.code.languages.language import FilesOf, Language
from kb.sources.code.languages.packages import declared_package, locate_package


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    return locate_package(module.lstrip("\\"), importer, files_of)


PHP = Language(
    family="php",
    queries=("php",),
    identifiers=frozenset({"name", "variable_name"}),
    module_keys=declared_package,
    locate=_locate,
    submodule_separator="\\",
    package_scope=True,
    outer_packages=lambda namespace: [""],
    constructors=("__construct",),
    call_method="__invoke",
)
