"""Finds the folder that holds a workload's code: by its build where that leads somewhere, and else by name."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from kb.sources.code.grammars import language_of
from kb.sources.names import image_name, letters, stem, words
from kb.sources.paths import file_name, folder_of, joined, upwards
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.projects import Projects
from kb.sources.systems.technologies import technology_of_image

# A folder directly in one of these may be a service's, even with no manifest of its own.
_SERVICE_PARENTS = frozenset({".", "services", "microservices", "apps", "cmd", "src", "packages"})

# No registry takes a longer one.
_MAX_IMAGE_NAME = 255


class Folders:
    def __init__(self, paths: Iterable[str], projects: Projects, workloads: Iterable[Workload]) -> None:
        self._projects = projects
        self._paths = list(paths)
        self._all = {above for folder in set(map(folder_of, self._paths)) for above in upwards(folder)}
        self._built_from: dict[str, list[Workload]] = defaultdict(list)
        self._dockerfile_folders: dict[str, set[str]] = defaultdict(set)
        for workload in workloads:
            if workload.context:
                self._built_from[workload.context].append(workload)
                self._dockerfile_folders[workload.context].add(folder_of(workload.dockerfile or ""))
        self._by_letters: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(self._all, key=self._rank):
            for name in self._names_of(folder):
                self._by_letters[letters(name)].append(folder)
                self._by_stem[stem(name)].append(folder)

    def of(self, workload: Workload) -> str | None:
        if workload.context is None and technology_of_image(workload.image):
            return None
        if workload.working_folder and self._has_manifest(workload.working_folder):
            return workload.working_folder
        folder = self._built(workload) or self._by_any_name(workload) or self._by_image(workload)
        if folder and workload.context and not self._holds_code(folder):
            folder = self._packaged(workload) or folder
        return folder and folder.removesuffix("/src")

    def beside(self, folder: str) -> list[str]:
        """Where more of its code may be: a Go command's package, and the projects that a .NET project refers to."""
        commands = folder_of(folder)
        parents = ("services", "internal", "internal/app", "pkg") if file_name(commands) == "cmd" else ()
        found = [folder, *(joined(commands, f"../{parent}/{file_name(folder)}") for parent in parents)]
        for each in found:
            if project := self._projects.by_folder.get(each):
                found += [other for other in project.references if other not in found]
        return [each for each in found[1:] if each in self._all]

    def missing(self, workload: Workload) -> list[str]:
        """The names of the folders that it is built from, where those are not here."""
        built = (folder_of(workload.dockerfile or ""), workload.context or ".")
        names = (file_name(folder.removesuffix("/src")) for folder in built if folder not in self._all)
        return [name for name in names if letters(name) and name not in ("docker", "build")]

    def _rank(self, folder: str) -> tuple[bool, int, str]:
        return not self._has_manifest(folder), folder.count("/"), folder

    def _names_of(self, folder: str) -> list[str]:
        name = file_name(folder)
        if project := self._projects.by_folder.get(folder):
            wrapper = file_name(folder_of(folder)) if name in ("src", "app") else ""
            # As in `com.acme.shop.orders`.
            package = name.rpartition(".")[2] if name.count(".") > 1 and name.islower() else ""
            return list(filter(letters, dict.fromkeys((name, wrapper, package, project.registered, *project.names))))
        around = self._projects.around(folder)
        parent = file_name(folder_of(folder))
        # Inside a program, src/orders is a module of it. Go's commands are programs of their own.
        is_module = around is not None and around.has_manifest and around.folder != "." and parent != "cmd"
        return [name] if parent in _SERVICE_PARENTS and not is_module and letters(name) else []

    def _has_manifest(self, folder: str) -> bool:
        return folder in self._projects.by_folder and self._projects.by_folder[folder].has_manifest

    def _holds_code(self, folder: str) -> bool:
        return self._has_manifest(folder) or folder in self._with_code

    @cached_property
    def _with_code(self) -> set[str]:
        return {above for folder in {folder_of(p) for p in self._paths if language_of(p)} for above in upwards(folder)}

    def _by_image(self, workload: Workload) -> str | None:
        folder = self._projects.of_image.get(image_name(workload.image))
        return folder if folder != "." and folder in self._projects.by_folder else None

    def _packaged(self, workload: Workload) -> str | None:
        """The program that is compiled elsewhere and copied into its image. `shop-core-orders` may be `shop-orders`."""
        wanted = words(workload.name)
        programs = (each for each in self._projects.by_folder.values() if each.has_manifest and each.evidence)
        named = [(parts, each.folder) for each in programs if (parts := words(file_name(each.folder)))]
        found = [folder for parts, folder in named if parts[-1:] == wanted[-1:] and set(parts) <= set(wanted)]
        return found[0] if len(found) == 1 else None

    def _built(self, workload: Workload) -> str | None:
        context = workload.context
        if context is None or context not in self._all:
            return None
        home = folder_of(workload.dockerfile) if workload.dockerfile else context
        if home not in self._all:
            return None
        if home != context and self._has_manifest(home):
            return home
        if home != context and len(self._dockerfile_folders[context]) > 1:
            return self._by_any_name(workload) or home
        if not self._has_manifest(context) and (context == "." or len(self._built_from[context]) > 1):
            return self._by_any_name(workload) or (
                context if workload.dockerfile in self._projects.dockerfiles else None
            )
        return self._by_any_name(workload) if context in self._with_a_program_each else context

    @cached_property
    def _with_a_program_each(self) -> set[str]:
        """One image may hold a program for each service. Else all run the same code, like a server and its worker."""
        named = {context: list(map(self._by_any_name, sharing)) for context, sharing in self._built_from.items()}
        return {context for context, folders in named.items() if 1 < len(folders) == len(set(folders) - {None})}

    def _by_any_name(self, workload: Workload) -> str | None:
        names = list(filter(letters, (*self.missing(workload), workload.name, image_name(workload.image))))
        # An image's name often begins with the product's, as in `shop-orders`.
        image = words(image_name(workload.image)[-_MAX_IMAGE_NAME:])
        endings = ["-".join(image[start:]) for start in range(1, len(image)) if stem(image[-1]) in stem(workload.name)]
        candidates = [
            *(self._by_letters.get(letters(name), []) for name in names),
            *(self._by_stem.get(stem(name), []) for name in names),
            *(self._by_letters.get(letters(name), []) for name in endings),
        ]
        found = [folders[0] for folders in candidates if folders]
        # A folder that is itself called so beats one whose manifest is.
        called = {letters(name) for name in names}
        return next((folder for folder in found if letters(file_name(folder)) in called), found[0] if found else None)
