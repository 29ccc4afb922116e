"""What a link is, and how the links are read. Each is one YAML file that a person may edit, add or delete."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from kb.base.errors import Unreadable
from kb.base.typed import convert
from kb.portfolio.folder import portfolio_folder
from kb.records.page import Page
from kb.records.types import Problem

LinkKind = Literal["same", "related", "different"]
LinkOrigin = Literal["name", "terms", "technology", "vectors", "model", "person"]
# Two references, each `project/id`, in sorted order.
Pair = tuple[str, str]


class Link(Struct, kw_only=True, frozen=True):
    name: str = ""
    between: Annotated[tuple[str, ...], Meta(min_length=2, max_length=2)]
    # Those of the two ends, so that the file can be read without the projects.
    titles: tuple[str, ...] = ()
    kind: LinkKind = "related"
    score: Annotated[float, Meta(ge=0, le=1)] = 1.0
    origin: LinkOrigin = "person"
    evidence: tuple[str, ...] = ()
    # One of its ends is a `model` or `external` record.
    unverified: bool = False

    @property
    def pair(self) -> Pair:
        return pair_of(*self.between)


class LinkFile(NamedTuple):
    path: Path
    page: Page
    link: Link


class Links(NamedTuple):
    links: list[Link]
    problems: list[Problem]


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one <= other else (other, one)


def project_of(reference: str) -> str:
    return reference.rpartition("/")[0]


def links_folder() -> Path:
    return portfolio_folder() / "links"


def read_links(*, unverified: bool = False) -> Links:
    """The links as `kb link` and the user left them, best first. It writes nothing."""
    files, problems = link_files()
    return Links(best_first([file.link for file in files], unverified=unverified), problems)


def best_first(links: list[Link], *, unverified: bool) -> list[Link]:
    shown = [link for link in links if unverified or not link.unverified]
    return sorted(shown, key=lambda link: (link.kind != "different", -link.score, link.pair))


def link_files() -> tuple[list[LinkFile], list[Problem]]:
    files, problems = [], []
    for path in sorted(links_folder().rglob("[!.]*")):
        try:
            if path.suffix.lower() in (".yaml", ".yml"):
                files.append(parse_link(path, path.read_bytes()))
        except Unreadable as error:
            problems.append(Problem(str(path), error.line, error.message))
        except OSError as error:
            problems.append(Problem(str(path), None, error.strerror or "it cannot be read"))
    return files, problems


def parse_link(path: Path, data: bytes) -> LinkFile:
    page = Page.parse(data, markdown=False)
    link = convert(page.values, page.lines, Link)
    if not all(project_of(end) and not end.endswith("/") for end in link.between):
        raise Unreadable("`between` must list two records, each as PROJECT/ID", page.lines["between"])
    return LinkFile(path, page, link)
