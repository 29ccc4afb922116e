"""JavaScript and TypeScript. A module's key is its path, less its suffix."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.sources.code.languages.language import FilesOf, Language, folders_above, nearest

_SUFFIX = re.compile(r"\.[cm]?[jt]sx?$")
# By a common convention, these stand for the project's own folder or its src/.
_ROOT_ALIAS = re.compile(r"^[@~]/")
_PACKAGE = re.compile(r"((?:@[^/]*/)?[^/]*)(.*)", re.DOTALL)
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|src)/)?")


def setting(manifest: str, name: str) -> str:
    """The key of a setting's values in one tsconfig.json or package.json."""
    return f":{manifest}:{name}"


def package_named(name: str) -> str:
    """The key of the package.json files that have that name."""
    return f":package {name}"


def _module_keys(path: str, package: str) -> list[str]:
    return [_SUFFIX.sub("", path)]


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    stems = (_SUFFIX.sub("", place) for place in _places(module, folders_above(importer), files_of))
    keys = (posixpath.normpath(f"./{stem}{ending}") for stem in stems for ending in ("", "/index"))
    return next((key for key in keys if files_of(key)), None)


def _places(module: str, folders: Sequence[str], files_of: FilesOf) -> Iterator[str]:
    if module.startswith("."):
        yield folders[0] + module
        return
    files = (folder + name for folder in folders for name in ("tsconfig.json", "jsconfig.json"))
    if config := next((file for file in files if files_of(setting(file, "exists"))), None):
        for project in (config, *files_of(setting(config, "references"))):
            yield from _configured(module, _with_extended(project, files_of), files_of)
    yield from _in_workspace(module, folders[0], files_of)
    # A bundler's aliases are code, and cannot be read.
    if _ROOT_ALIAS.match(module) or ("/" in module and not config):
        yield from (folder + inner + _ROOT_ALIAS.sub("", module) for folder in folders for inner in ("", "src/"))


def _with_extended(config: str, files_of: FilesOf) -> list[str]:
    """Each overrides those after it."""
    configs, waiting = [], [config]
    while waiting:
        if (file := waiting.pop()) not in configs:
            configs.append(file)
            waiting += files_of(setting(file, "extends"))
    return configs


def _configured(module: str, configs: Sequence[str], files_of: FilesOf) -> Iterator[str]:
    base = next((url for config in configs for url in files_of(setting(config, "baseUrl"))), None)
    if mapping := next((config for config in configs if files_of(setting(config, "paths"))), None):
        for target in _mapped(module, mapping, "paths", files_of):
            if target.startswith("${configDir}"):
                yield posixpath.dirname(configs[0]) + target.removeprefix("${configDir}")
            else:
                yield f"{base or posixpath.dirname(mapping)}/{target}"
    if base:
        yield f"{base}/{module}"


def _in_workspace(module: str, folder: str, files_of: FilesOf) -> Iterator[str]:
    """A package names its built files, whose sources are by convention in src/."""
    name, inner = _PACKAGE.findall(module)[0]
    manifests = nearest(files_of(package_named(name)), folder)
    if len(manifests) == 1:
        top = manifests[0].removesuffix("package.json")
        for target in _mapped(f".{inner}", manifests[0], "exports", files_of):
            yield from (top + target, top + _BUILD_FOLDER.sub("src/", target))
        yield from (f"{top}.{inner}", f"{top}src{inner}")


def _mapped(module: str, manifest: str, table: str, files_of: FilesOf) -> list[str]:
    """By the pattern that is the module's very name, or else by the one with the most before its star."""
    if exact := files_of(setting(manifest, f"{table} {module}")):
        return list(exact)
    for pattern in sorted(files_of(setting(manifest, table)), key=lambda pattern: -pattern.find("*")):
        start, star, end = pattern.partition("*")
        if star and module.startswith(start) and module[len(start) :].endswith(end):
            middle = module[len(start) :].removesuffix(end)
            return [target.replace("*", middle) for target in files_of(setting(manifest, f"{table} {pattern}"))]
    return []


_SHARED = Language(
    family="javascript",
    queries=("ecmascript",),
    identifiers=frozenset({"identifier", "type_identifier", "shorthand_property_identifier"}),
    module_keys=_module_keys,
    locate=_locate,
    default_export="default",
    constructors=("constructor",),
)
JAVASCRIPT = replace(_SHARED, queries=("javascript", "ecmascript", "jsx"))
TYPESCRIPT = replace(_SHARED, queries=("typescript", "ecmascript"))
TSX = replace(_SHARED, queries=("typescript", "ecmascript", "jsx"))
