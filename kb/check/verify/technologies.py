"""The names by which prose, manifests and imports know a technology. A new one is one line in technologies.txt."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

# A store or a protocol has clients in every ecosystem, and a CI service in none.
ANY, NONE = "any", "none"


class Technology(NamedTuple):
    name: str
    ecosystem: str
    # Each may begin with `ECOSYSTEM:`.
    packages: tuple[str, ...]
    # Empty for a package that only the repository's manifests name.
    family: str = ""
    aliases: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    is_tool: bool = False
    excludes_rivals: bool = False
    has_many_purposes: bool = False

    def rivals(self, other: "Technology") -> bool:
        return self != other and bool(self.family) and (self.family, self.ecosystem) == (other.family, other.ecosystem)

    def patterns_in(self, ecosystem: str) -> list[str]:
        if not ecosystem or self.ecosystem not in (ANY, ecosystem):
            return []
        own = (package.removeprefix(f"{ecosystem}:") for package in self.packages)
        return [package for package in own if self.ecosystem != ANY or ":" not in package]

    def packages_in(self, ecosystem: str) -> list[str]:
        """Without the names that only a store's modules go by."""
        patterns = self.patterns_in(ecosystem)
        return list(dict.fromkeys(one for one in patterns if self.ecosystem != ANY or one not in self.packages))

    def is_package(self, ecosystem: str, name: str) -> bool:
        return self._is_any(ecosystem, [name, *name.split(":"), re.sub(r"/v\d+$", "", name)])

    def is_module(self, ecosystem: str, module: str) -> bool:
        ends = re.finditer("/|$" if ecosystem == "npm" else r"[./\\]|$", module)
        return self._is_any(ecosystem, [module[: end.start()] for end in ends])

    def _is_any(self, ecosystem: str, names: list[str]) -> bool:
        return any(fnmatchcase(_folded(name), _folded(one)) for one in self.patterns_in(ecosystem) for name in names)


class Name(NamedTuple):
    technology: Technology
    is_ordinary_word: bool


@lru_cache(maxsize=1 << 15)
def key_of(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


@cache
def known_names() -> dict[str, Name]:
    """By `key_of`."""
    names: dict[str, Name] = {}
    family, ecosystem, marks = "", "", [""]
    for line in files(__package__).joinpath("technologies.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            family, _, rest = line[1:].partition("] ")
            ecosystem, *marks = rest.split()
        elif line and not line.startswith("#"):
            called, packages, paths = (part.strip() for part in f"{line}||".split("|")[:3])
            written = called.lstrip("+").split(", ")
            aliases = tuple(name.lstrip("?") for name in written)
            own = () if ecosystem in (ANY, NONE) or paths else (name.lower().replace(" ", "-") for name in aliases)
            technology = Technology(
                aliases[0],
                ecosystem,
                (*own, *packages.split()),
                family,
                aliases,
                tuple(paths.split()),
                is_tool="tool" in marks,
                excludes_rivals="one" in marks,
                has_many_purposes=called.startswith("+"),
            )
            names |= {key_of(name): Name(technology, name.startswith("?")) for name in written}
    return names


@cache
def known_technologies() -> list[Technology]:
    return sorted({name.technology for name in known_names().values()})


def names_with(packages: Iterable[tuple[str, str]]) -> dict[str, Name]:
    """The table's names, and those of the packages that a repository has or had, each with its ecosystem."""
    names: dict[str, Name] = {}
    for ecosystem, package in sorted(packages):
        technology = Technology(package, ecosystem, (package,))
        for name in _called(ecosystem, package):
            names.setdefault(key_of(name), Name(technology, is_ordinary_word=True))
    return names | known_names()


def _called(ecosystem: str, package: str) -> Iterator[str]:
    if not package.startswith("@types/"):
        yield package
    if ecosystem in ("go", "maven", "composer"):
        yield re.split("[/:]", re.sub(r"/v\d+$", "", package))[-1]
    elif ecosystem == "npm" and not package.endswith("js"):
        yield f"{package}.js"


def _folded(name: str) -> str:
    return name.lower().replace("_", "-")
