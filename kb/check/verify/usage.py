"""Where the source branch uses a technology: in manifests, imports, images, telltale files and the graph."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from kb.base.errors import Unreadable
from kb.base.patterns import compile_patterns
from kb.base.progress import Progress
from kb.base.redaction import redact
from kb.base.text import clipped, decode_text
from kb.check.kinds.dependencies import line_declaring
from kb.check.kinds.imports import WITH_SCRIPTS, scripts_in
from kb.check.verify.finding import Side
from kb.check.verify.sieve import Sieve
from kb.check.verify.technologies import ANY, Technology, key_of, known_names
from kb.index.catalog import Catalog
from kb.index.codebase import Blob, CommittedCode
from kb.pipeline.graph.extraction import GRAPH_VERSION
from kb.records.evidence import lines_with
from kb.records.graph import Node
from kb.sources.code.extraction import outline_of
from kb.sources.code.grammars import language_of
from kb.sources.codebase import FileReader
from kb.sources.documents import is_document
from kb.sources.inventory.dependencies import find_dependencies, is_manifest
from kb.sources.ownership import is_foreign, says_it_is_generated
from kb.sources.systems.scope import running_files
from kb.sources.systems.technologies import technology_named, technology_of_image

_ECOSYSTEMS = {"python": "pypi", "go": "go", "ruby": "gem", "rust": "cargo", "csharp": "nuget", "php": "composer"}
_ECOSYSTEMS |= {"java": "maven", "kotlin": "maven", "javascript": "npm", "typescript": "npm", "tsx": "npm"}
_IMAGE = re.compile(r"""^\s*(?:- )?image:\s*["']?([^\s"'#]+)""")
SAMPLE = re.compile(
    r"(?:^|/)_*(?:docs?|documentation|examples?|samples?|demos?|benchmarks?|spikes?|templates?|fixtures?|testdata)_*/",
    re.IGNORECASE,
)
_LOCK_OR_DATA = re.compile(r"[.-]lock(?:\.\w+)?$|go\.sum$|\.(?:svg|csv|txt|html|map|snap|puml|drawio)$")
_DEPLOYMENTS = (".tf", ".yml", ".yaml")
_COMMENT = ("#", "//", "/*", "*", "<!--", "--")


class Use(NamedTuple):
    how: Literal["dependency", "import", "image", "file", "graph"]
    path: str
    line: int | None = None
    # By the code that runs, or else by the development that a tool is meant for.
    counts: bool = True


def technology_of(node: Node) -> Technology | None:
    found = technology_named(node.technology or "")
    name = known_names().get(key_of(found.name)) if found else None
    return name.technology if name else None


class Usage:
    def __init__(self, catalog: Catalog, commit: str, progress: Progress) -> None:
        self._store = catalog.store
        self.nodes = [node for node in catalog.snapshot.nodes.values() if node.repo is None]
        excluded = compile_patterns(self._store.settings.exclude).match_file
        files = self._store.objects.files(commit)
        own = (path for path in files if not (is_foreign(path) or excluded(path)))
        self._blobs = {path: Blob(self._store.objects, files[path]) for path in own}
        self.code = CommittedCode(self._store, self._blobs, GRAPH_VERSION, progress)
        self.running = set(running_files(self._blobs))
        self.manifests = list(filter(is_manifest, self._blobs))
        self.dependencies = find_dependencies(self.code, self.manifests)
        self._uses: dict[Technology, list[Use]] = {}
        self._sieve = Sieve(self._store.objects, self._blobs)

    @cached_property
    def ecosystems(self) -> set[str]:
        """Those that the repository has both a manifest and running code of."""
        declared = {one.ecosystem for one in self.dependencies if not SAMPLE.search(one.manifest)}
        return declared & self.languages

    @cached_property
    def languages(self) -> set[str]:
        """The running code's, each by its ecosystem."""
        return set(map(_ecosystem_of, self.running)) - {""}

    @cached_property
    def is_mostly_a_back_end(self) -> bool:
        """Not a front end, and not documents or deployments with a few scripts among them."""
        ecosystems = self.ecosystems - {"npm"}
        own = sum(_ecosystem_of(path) in ecosystems for path in self.running)
        others = (path for path in self._blobs if is_document(path) or path.endswith(_DEPLOYMENTS))
        return own > 0 and own >= sum(path not in self.manifests for path in others)

    def of(self, technology: Technology) -> list[Use]:
        if technology not in self._uses:
            finders = (self._declared, self._imported, self._run, self._shown_by_files)
            self._uses[technology] = [use for find in finders for use in find(technology)]
        return self._uses[technology]

    def is_spoken_of(self, technology: Technology, *, by_running_code: bool) -> bool:
        """Whether code or configuration names it at all, as it would if it were used in a way that kb cannot read."""
        names = [name.lower() for name in technology.aliases or (technology.name,)]
        spelt = "|".join(re.escape(name).replace(r"\ ", "[-_ ]?") for name in names)
        # A library's name may be a word of any code, so only configuration counts for it.
        is_store = technology.ecosystem == ANY
        word = re.compile(spelt if is_store else rf"(?<![a-z])(?:{spelt})(?![a-z])", re.IGNORECASE)
        paths = [*self._configuration, *(filter(language_of, self._blobs) if is_store else ())]
        paths = [path for path in paths if path in self.running or not by_running_code]
        holding = self._sieve.holding((name.split()[0] for name in names), paths)
        lines = (line.strip() for path in holding for line in self.lines(path))
        return any(word.search(line) and not line.startswith(_COMMENT) for line in lines)

    def side(self, use: Use) -> Side:
        text = self.lines(use.path)[use.line - 1 : use.line] if use.line else []
        return Side(text=clipped(redact(text[0]), 160) if text else "", path=use.path, line=use.line)

    def lines(self, path: str) -> list[str]:
        """A file that is no text, such as a picture, has none. Those that are read for uses are reported there."""
        try:
            return decode_text(self._blobs[path].read()).split("\n")
        except Unreadable:
            return []

    def _counts(self, technology: Technology, path: str) -> bool:
        return not SAMPLE.search(path) if technology.is_tool else path in self.running

    def _declared(self, technology: Technology) -> Iterator[Use]:
        for one in self.dependencies:
            if technology.is_package(one.ecosystem, one.name):
                counts = self._counts(technology, one.manifest) and (technology.is_tool or not one.tool)
                yield Use("dependency", one.manifest, line_declaring(one.name, self.lines(one.manifest)), counts)

    def _imported(self, technology: Technology) -> Iterator[Use]:
        words = {max(re.findall("[a-z0-9]+", one.lower().split(":")[-1]), key=len) for one in technology.packages}
        code = (paths for ecosystem, paths in self._code_by_ecosystem.items() if technology.patterns_in(ecosystem))
        paths = sorted(self._sieve.holding(words, chain.from_iterable(code)))
        for path, imports in self.code.each(_IMPORTS, paths).items():
            lines = (line for module, line in imports if technology.is_module(_ecosystem_of(path), module))
            if line := next(lines, None):
                yield Use("import", path, line, self._counts(technology, path))

    def _run(self, technology: Technology) -> Iterator[Use]:
        if technology.ecosystem != ANY:
            return
        images = [use for name, use in self._images if name == key_of(technology.name)]
        yield from images
        for node in (node for node in self.nodes if technology_of(node) == technology):
            for item in node.evidence:
                # The graph may be older than the code.
                lines = lines_with(item.text, self.lines(item.path)) if item.path in self._blobs else []
                if lines and all(item.path != image.path for image in images):
                    yield Use("graph", item.path, lines[0])

    def _shown_by_files(self, technology: Technology) -> Iterator[Use]:
        for pattern in technology.files:
            for path in (path for path in self._blobs if fnmatchcase(f"/{path}", f"*/{pattern}")):
                yield Use("file", path, None, self._counts(technology, path))

    @cached_property
    def _images(self) -> list[tuple[str, Use]]:
        yamls = self._sieve.holding(["image:"], (path for path in self._blobs if path.endswith((".yml", ".yaml"))))
        return [
            (name, Use("image", path, line, path in self.running))
            for path, images in self.code.each(_IMAGES, yamls).items()
            for name, line in images
        ]

    @cached_property
    def _code_by_ecosystem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._blobs:
            found[_ecosystem_of(path)].append(path)
        return found

    @cached_property
    def _configuration(self) -> list[str]:
        paths = (path for path in self._blobs if not (is_document(path) or _LOCK_OR_DATA.search(path)))
        return [path for path in paths if not language_of(path)]


def _ecosystem_of(path: str) -> str:
    return "npm" if path.endswith(WITH_SCRIPTS) else _ECOSYSTEMS.get(language_of(path) or "", "")


def _imports(path: str, data: bytes) -> list[tuple[str, int]]:
    if says_it_is_generated(data):
        return []
    source = decode_text(data).encode()
    outline = outline_of(f"{path}.ts", scripts_in(source)) if path.endswith(WITH_SCRIPTS) else outline_of(path, source)
    return [(one.name, one.line) for one in outline.references if one.kind == "import"]


def _stores_run(_path: str, data: bytes) -> list[tuple[str, int]]:
    images = ((_IMAGE.match(line), number) for number, line in enumerate(decode_text(data).split("\n"), 1))
    return [(found.name, number) for image, number in images if image and (found := technology_of_image(image[1]))]


_IMAGES = FileReader("store-images", list[tuple[str, int]], _stores_run)
_IMPORTS = FileReader("imported-modules", list[tuple[str, int]], _imports)
