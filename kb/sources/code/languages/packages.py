"""For languages in which a file declares its package, and an import names one."""

from kb.sources.code.languages.language import FilesOf


def declared_package(path: str, package: str) -> list[str]:
    return [package]


def locate_package(module: str, importer: str, files_of: FilesOf) -> str | None:
    return module if files_of(module) else None
