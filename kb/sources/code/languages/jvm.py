"""Java and Kotlin, which share their packages."""

from dataclasses import replace

from kb.sources.code.languages.language import CLASS_NAME, FilesOf, Language
from kb.sources.code.languages.packages import declared_package, locate_package


def _locate_in_kotlin(module: str, importer: str, files_of: FilesOf) -> str | None:
    """The grammar does not part the package from the name that is imported."""
    return locate_package(module, importer, files_of) or locate_package(module.rpartition(".")[0], importer, files_of)


JAVA = Language(
    family="jvm",
    queries=("java",),
    identifiers=frozenset({"identifier", "type_identifier"}),
    module_keys=declared_package,
    locate=locate_package,
    package_scope=True,
    implicit_this=True,
    overloads=True,
    constructors=(CLASS_NAME,),
)
KOTLIN = replace(
    JAVA,
    queries=("kotlin",),
    locate=_locate_in_kotlin,
    overloads=False,
    constructors=("constructor",),
    call_method="invoke",
)
