"""The resolver's only view of the files. It notes what is read of others, so an update knows what a change affects."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from kb.sources.code import scopes
from kb.sources.code.expressions import Expression, Imported, Member, Package
from kb.sources.code.languages import entry_for
from kb.sources.code.languages.language import nearest
from kb.sources.code.outline import Bindings, Outline

# In `reads`, stands for the table of which files answer to which key.
DIRECTORY = ""


class Project:
    """For the resolving of one file, so all keys are those of its family of languages."""

    def __init__(self, path: str, bindings_of: Callable[[str], Bindings], directory: Mapping[str, Sequence[str]]):
        self._path = path
        self._family = entry_for(path).family
        self.open_scopes = entry_for(path).open_scopes
        self._bindings_of = bindings_of
        self._own = bindings_of(path)
        self._directory = directory
        self.reads: defaultdict[str, set[str]] = defaultdict(set)

    def bound(self, path: str, scope: str, name: str) -> list[Expression] | None:
        slot = scopes.slot(scope, name)
        if path == self._path:
            return self._own.get(slot)
        self.reads[path].add(slot)
        return self._bindings_of(path).get(slot)

    def files_of(self, module: str) -> Sequence[str]:
        key = directory_key(self._family, module)
        self.reads[DIRECTORY].add(key)
        return self._directory.get(key, ())

    def files_declaring(self, package: str, name: str, near: str | None = None) -> Sequence[str]:
        return nearest(self.files_of(scopes.slot(package, name)), near or self._path)

    def files_continuing(self, path: str, scope: str, name: str) -> Sequence[str]:
        """Those that give a value to a name in an open scope."""
        packages = self.bound(path, scopes.FILE, scopes.PACKAGE)
        package = packages[0].key if packages and isinstance(packages[0], Package) else ""
        return nearest(self.files_of(package + scopes.slot(scope, name)), path)

    def files_extending(self, name: str) -> Sequence[str]:
        return self.files_of(scopes.extensions_of(name))


def directory_keys(path: str, outline: Outline) -> list[str]:
    """All the keys by which other files can find this one."""
    language = entry_for(path)
    modules = language.module_keys(path, outline.package)
    keys = list(modules)
    top = scopes.slot(scopes.FILE, "")
    package = modules[0] if language.package_scope else ""
    for slot, values in outline.bindings.items():
        name = slot.removeprefix(top)
        if name.startswith(scopes.extensions_of("")):
            keys.append(name)
        elif language.package_scope and name != slot:
            if name == scopes.GLOBAL_WILDCARDS or not any(map(_is_import, values)):
                keys.append(package + slot)
        elif language.open_scopes and values and scopes.kind_of(scopes.scope_of(slot)) in (scopes.FILE, scopes.CLASS):
            keys.append(package + slot)
    return sorted({directory_key(language.family, key) for key in keys})


def _is_import(value: Expression) -> bool:
    return _is_import(value.of) if isinstance(value, Member) else isinstance(value, Imported)


def directory_key(family: str, key: str) -> str:
    return f"{family} {key}"
