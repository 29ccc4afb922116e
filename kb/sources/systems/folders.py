"""Finds the folder that holds a workload's code: by its build where that leads somewhere, and else by name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.names import file_name, folder_of, image_name, letters, stem, upwards, words
from kb.sources.systems.projects import Projects
from kb.sources.systems.technologies import technology_of_image

# A folder directly in one of these is a service's, even with no manifest of its own.
_SERVICE_PARENTS = frozenset({"services", "microservices", "apps", "cmd", "src", "packages"})


class Folders:
    def __init__(self, paths: Sequence[str], projects: Projects, workloads: Iterable[Workload]) -> None:
        self._projects = projects
        self._all = {folder for path in paths for folder in upwards(folder_of(path))}
        self._builds = Counter(context for context, _ in {(each.context, each.dockerfile) for each in workloads})
        self._by_letters: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(self._all, key=self._rank):
            for name in self._names_of(folder):
                self._by_letters[letters(name)].append(folder)
                self._by_stem[stem(name)].append(folder)

    def of(self, workload: Workload) -> str | None:
        if workload.context is None and technology_of_image(workload.image):
            return self._named(workload.name, exactly=True, with_code=False)
        return self._built(workload) or self._by_any_name(workload)

    def _rank(self, folder: str) -> tuple[bool, int, str]:
        project = self._projects.by_folder.get(folder)
        return not (project and project.has_manifest), folder.count("/"), folder

    def _names_of(self, folder: str) -> list[str]:
        name = file_name(folder)
        if project := self._projects.by_folder.get(folder):
            wrapper = file_name(folder_of(folder)) if name in ("src", "app") else ""
            return list(filter(letters, dict.fromkeys((name, wrapper, project.registered, *project.names))))
        around = self._projects.around(folder)
        parent = file_name(folder_of(folder))
        # Inside a program, src/orders is a module of it. Go's commands are programs of their own.
        is_module = around is not None and around.has_manifest and around.folder != "." and parent != "cmd"
        return [name] if parent in _SERVICE_PARENTS and not is_module else []

    def _built(self, workload: Workload) -> str | None:
        context, dockerfile = workload.context, workload.dockerfile
        if context not in self._all or context is None:
            return None
        if dockerfile in self._projects.dockerfiles and dockerfile is not None:
            home = folder_of(dockerfile)
            project = self._projects.by_folder.get(home)
            if home != context and project and project.has_manifest:
                return _without_wrapper(home)
            if home != context and (context == "." or self._builds[context] > 1):
                return self._by_any_name(workload) or (home if self._builds[context] > 1 else context)
        project = self._projects.by_folder.get(context)
        if context == "." and not (project and project.has_manifest):
            return self._by_any_name(workload) or (context if dockerfile in self._projects.dockerfiles else None)
        if context == "." and self._builds[context] > 1:
            return self._by_any_name(workload) or context
        return _without_wrapper(context)

    def _by_any_name(self, workload: Workload) -> str | None:
        built = [file_name(workload.context or ""), file_name(folder_of(workload.dockerfile or ""))]
        unreachable = [name for name in built if workload.context not in self._all]
        names = [name for name in (*unreachable, workload.name, image_name(workload.image)) if letters(name)]
        # An image's name often begins with the product's, as in `shop-orders`.
        image = words(image_name(workload.image))
        endings = ["-".join(image[start:]) for start in range(1, len(image)) if stem(image[-1]) in stem(workload.name)]
        tries = [(name, exactly) for exactly in (True, False) for name in names] + [(name, True) for name in endings]
        return next(filter(None, (self._named(name, exactly) for name, exactly in tries)), None)

    def _named(self, name: str, exactly: bool, with_code: bool = True) -> str | None:
        for folder in self._by_letters.get(letters(name), ()) if exactly else self._by_stem.get(stem(name), ()):
            project = self._projects.by_folder.get(folder)
            if with_code or (project and not project.has_manifest):
                return _without_wrapper(folder)
        return None


def _without_wrapper(folder: str) -> str:
    return folder_of(folder) if folder.endswith("/src") else folder
