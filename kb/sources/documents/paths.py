"""Which files are documents, and which files belong together."""

import posixpath

MARKUPS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdown": "markdown",
    ".mdx": "markdown",
    ".rst": "restructuredtext",
    ".rest": "restructuredtext",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
_FRONT_PAGES = ("readme", "index", "_index")
_SIDECARS = ("kep.yaml", "kep.yml")


def is_document(path: str) -> bool:
    return extension(path) in MARKUPS


def sidecars(path: str) -> tuple[str, ...]:
    """The files which, if they exist, hold this document's metadata."""
    if not is_front_page(path):
        return ()
    return tuple(posixpath.join(folder_of(path), name) for name in _SIDECARS)


def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return (dot + ending).lower() if dot else ""


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def stem(path: str) -> str:
    name = path.rpartition("/")[2]
    bare, dot, ending = name.rpartition(".")
    return bare if dot + ending.lower() in MARKUPS or (dot and ending == "txt") else name


def is_front_page(path: str) -> bool:
    return stem(path).lower() in _FRONT_PAGES


def identity(path: str) -> str:
    """The path that names a document: without its extension, and for a README its folder."""
    folder, slash, _ = path.rpartition("/")
    name = stem(path)
    return folder if name.lower() in _FRONT_PAGES else folder + slash + name


def shelf(path: str) -> str:
    """The folder in which a document lies among its neighbours. For a README, that is one further up."""
    return folder_of(identity(path))
