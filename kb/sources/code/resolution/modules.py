"""Finds a name at the top of a file, or in a module or a package."""

from collections.abc import Callable

from kb.sources.code import scopes
from kb.sources.code.languages.language import Language
from kb.sources.code.resolution.project import Project
from kb.sources.code.resolution.values import Module, Value, Values, first_found
from kb.sources.code.resolution.variables import Variables


class Modules:
    def __init__(
        self,
        project: Project,
        language: Language,
        variables: Variables,
        member_of: Callable[[Value, str], Values | None],
    ) -> None:
        self._project = project
        self._language = language
        self._bound = variables.bound
        self._variables = variables
        self._once = variables.once
        self._member_of = member_of

    def imported(self, importer: str, module: str) -> Values:
        key = self._once(self._language.locate, module, importer, self._project.files_of)
        return () if key is None else (Module(key),)

    def top_level(self, path: str, name: str) -> Values | None:
        """The file's own names come first, then its package's, and then those of its wildcard imports."""
        found = self._bound(path, scopes.FILE, name)
        if found is None:
            return self._once(self._from_elsewhere, path, name)
        return found or self._variables.bound_in_any_part(path, scopes.FILE, name)

    def member(self, key: str, name: str) -> Values | None:
        return self._once(self._member, key, name)

    def default_export(self, key: str) -> Values:
        name = self._language.default_export
        return (self.member(key, name) or ()) if name else ()

    def _from_elsewhere(self, path: str, name: str) -> Values | None:
        for kind in (scopes.PACKAGE, scopes.WILDCARDS, scopes.VALUE_WILDCARDS):
            for source in self._bound(path, scopes.FILE, kind) or ():
                if (found := self._member_of(source, name)) is not None:
                    return found
        if self._language.bare_modules and name.islower():
            return self.imported(path, name) or None
        return first_found(self._member_of(source, name) for source in self._once(self._global_wildcards, path) or ())

    def _global_wildcards(self, path: str) -> Values:
        paths = self._project.files_declaring("", scopes.GLOBAL_WILDCARDS, near=path)
        return self._variables.bound_in_files(paths, scopes.FILE, scopes.GLOBAL_WILDCARDS) if paths else ()

    def _member(self, key: str, name: str) -> Values | None:
        project, language = self._project, self._language
        if language.package_scope:
            paths = project.files_declaring(key, name)
            found = self._variables.bound_in_files(paths, scopes.FILE, name) if paths else None
        else:
            found = first_found(self.top_level(path, name) for path in project.files_of(key))
        if not found and (separator := language.submodule_separator):
            inner = f"{key}{separator}{name}" if key else name
            if project.files_of(inner) or project.files_of(inner + separator):
                return (Module(inner),)
        if found is None and language.default_export not in (None, name):
            return first_found(self._member_of(value, name) for value in self.default_export(key))
        return found
