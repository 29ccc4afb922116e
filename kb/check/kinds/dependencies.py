"""`forbid_dependency`: a package that a manifest declares."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from kb.base.errors import Unreadable
from kb.check.change import Change, Version
from kb.check.rules import Rulebook
from kb.check.trial import Match, Text, Trial, try_on_files

_CATALOG = ".versions.toml"


def examine(trials: list[Trial], change: Change, book: Rulebook) -> None:
    is_manifest = re.compile(book.manifest_names).search
    if any(path.endswith(_CATALOG) for path in change.after):
        # A Gradle script gains a dependency when its catalog does.
        change = change.also_touching(path for path in change.paths if ".gradle" in path and is_manifest(path))
    try_on_files(trials, change, is_manifest, lambda text, trial: _search(change, text, trial))


def _search(change: Change, text: Text, trial: Trial) -> Iterator[Match]:
    if text.kept is None:
        text.kept = _declared(change, text)
    for ecosystem, name in text.kept:
        if _is_meant(trial.rule.target, ecosystem, name):
            yield text.match(line_declaring(name, (line.decode(errors="replace") for line in text.lines)), name)


def _declared(change: Change, text: Text) -> list[tuple[str, str]]:
    from kb.sources.codebase import Codebase
    from kb.sources.inventory.dependencies import find_dependencies

    is_new = change.after.get(text.path) is text.version
    catalogs = {}
    for path in (path for path in change.paths if path.endswith(_CATALOG)) if ".gradle" in text.path else ():
        versions = [Version(path, change.files[path])] if is_new or path not in change.after else change.before[path]
        if versions:
            catalogs[path] = change.read(versions[0])
    contents = {text.path: text.data, **catalogs}
    code = Codebase(contents.keys(), contents.__getitem__)
    found = find_dependencies(code, [text.path])
    for problem in code.problems.values():
        elsewhere = "" if problem.file == text.path else f"in {problem.file}, "
        raise Unreadable(elsewhere + problem.message, problem.line or 1)
    return [(dependency.ecosystem, dependency.name) for dependency in found]


def _is_meant(target: str, ecosystem: str, name: str) -> bool:
    """A Maven package also goes by its group or its artifact, and a Go module by its path without the version."""
    names = {name, *name.split(":"), re.sub(r"/v\d+$", "", name)}
    return any(fnmatchcase(_folded(one), _folded(target.removeprefix(f"{ecosystem}:"))) for one in names)


def _folded(name: str) -> str:
    return re.sub(r"[-_.]", "-", name.casefold())


def line_declaring(name: str, manifest: Iterable[str]) -> int:
    """The first line that declares the name, and failing that, one that mentions it."""
    word = re.escape(_folded(name.rpartition(":")[2]))
    lines = [_folded(line).strip() for line in manifest]
    for pattern in (rf"(?:^|[\"'>:]|^require ){word}(?![\w-])", rf"\b{word}\b"):
        for number, line in enumerate(lines, 1):
            if re.search(pattern, line) and not line.startswith(("#", "//", "<!--")):
                return number
    return 1
