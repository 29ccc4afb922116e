"""Python. A module's key is its path, less `.py` and `/__init__`."""

from kb.sources.code.languages.language import FilesOf, Language, folders_above

_INIT = "__init__"


def _module_keys(path: str, package: str) -> list[str]:
    stem = path.removesuffix(".py")
    folder, _, name = stem.rpartition("/")
    # A folder is a package even without an __init__.py. `*name` finds a package from anywhere.
    own = [folder, stem, f"*{folder.rpartition('/')[2]}"] if name == _INIT else [stem]
    return [*own, *folders_above(path)[:-1]]


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    name = module.lstrip(".")
    stem, folders = name.replace(".", "/"), folders_above(importer)
    if dots := len(module) - len(name):
        return f"{folders[dots - 1]}{stem}".removesuffix("/") if dots <= len(folders) else None
    roots = [folder for folder in folders if not (folder and files_of(folder + _INIT))]
    installed = _installed_root(stem, files_of)
    for key in (f"{root}{inner}{stem}" for root in roots for inner in ("", "src/")):
        if files_of(key) or (files_of(f"{key}/") and not installed):
            return key
    return installed + stem if installed else None


def _installed_root(stem: str, files_of: FilesOf) -> str | None:
    """The folder that holds the project's only top-level package of that name."""
    holders = (folders_above(path)[1] for path in files_of(f"*{stem.partition('/')[0]}"))
    roots = [folder for folder in holders if not files_of(folder + _INIT)]
    return roots[0] if len(roots) == 1 else None


PYTHON = Language(
    family="python",
    queries=("python",),
    identifiers=frozenset({"identifier", "string_content"}),
    module_keys=_module_keys,
    locate=_locate,
    submodule_separator="/",
    body_sees_members=True,
    constructors=("__init__",),
    call_method="__call__",
)
