"""C#. A module's key is its namespace."""

from kb.sources.code.languages.language import CLASS_NAME, Language
from kb.sources.code.languages.packages import locate_package


def _outer_namespaces(namespace: str) -> list[str]:
    steps = namespace.split(".")
    return [".".join(steps[:end]) for end in reversed(range(len(steps)))]


def _module_keys(path: str, namespace: str) -> list[str]:
    return [namespace, *(f"{outer}." for outer in _outer_namespaces(namespace))]


CSHARP = Language(
    family="csharp",
    queries=("csharp",),
    identifiers=frozenset({"identifier"}),
    module_keys=_module_keys,
    locate=locate_package,
    submodule_separator=".",
    package_scope=True,
    outer_packages=_outer_namespaces,
    open_scopes=True,
    implicit_this=True,
    overloads=True,
    constructors=(CLASS_NAME,),
)
