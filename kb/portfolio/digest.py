"""What the personal layer needs from one project's reviewed knowledge."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from kb.base.text import clipped
from kb.index.catalog import Catalog
from kb.portfolio.mentions import stance_of
from kb.records.fields import REJECTED
from kb.records.graph import Node
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.records.vocabulary import UNSTATED_GROUNDINGS
from kb.sources import stack

SkillKind = Literal["language", "technology", "area"]

_TEXT_LETTERS = 500
_PARTS = ("service", "datastore", "queue", "package", "entity")
_REJECTED = re.compile(rf"^{REJECTED}\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_OPENING = re.compile(r"^## ", re.MULTILINE)
# Others serve several languages, as npm and Maven do.
_ECOSYSTEMS = {"pypi": "Python", "go": "Go", "cargo": "Rust", "gem": "Ruby", "composer": "PHP", "swift": "Swift"}


class Sign(Struct, frozen=True, order=True):
    """One thing that a record shows of a project."""

    kind: SkillKind
    name: str
    area: str = ""
    # The package that shows it, if one does.
    package: str = ""


class Item(Struct, kw_only=True, frozen=True):
    """A record, or a part of the graph."""

    project: str
    id: str
    kind: str
    title: str
    text: str = ""
    status: str = "unknown"
    tags: tuple[str, ...] = ()
    signs: tuple[Sign, ...] = ()
    # The technologies that it turns down.
    refuses: tuple[str, ...] = ()
    unverified: bool = False

    @property
    def reference(self) -> str:
        return f"{self.project}/{self.id}"

    @property
    def is_part(self) -> bool:
        return self.kind in _PARTS

    @property
    def is_settled(self) -> bool:
        return self.status != "proposed"

    @property
    def technologies(self) -> set[str]:
        return {sign.name for sign in self.signs if sign.kind == "technology"}


class Digest(Struct, frozen=True):
    commit: str
    items: list[Item]
    # By the id of the record that cannot be read.
    broken: dict[str, list[Problem]]


def digest_of(project: str, catalog: Catalog) -> Digest:
    """Decisions that no longer hold are left out."""
    snapshot, headers = catalog.snapshot, catalog.headers
    items = [_part(project, node) for node in snapshot.nodes.values() if node.kind in _PARTS]
    for record_id, header in headers.items():
        members = [headers[member].title for member in header.members if member in headers]
        # A concept that only repeats its one member would double each of that member's links.
        if header.current and header.kind != "gap" and members != [header.title]:
            items.append(_page(project, header, snapshot.records[record_id].body, members))
    return Digest(catalog.commit or "", sorted(items, key=lambda item: item.id), snapshot.broken)


def _part(project: str, node: Node) -> Item:
    signs = _technologies(filter(None, [stack.shown_by_node(node.technology)]))
    for package in (*node.dependencies, *node.tools):
        ecosystem, _, name = package.partition(":")
        signs += _technologies(stack.shown_by_package(name), package)
        signs += [Sign("language", _ECOSYSTEMS[ecosystem], package=package)] if ecosystem in _ECOSYSTEMS else []
    return Item(
        project=project,
        id=node.id,
        kind=node.kind,
        title=node.name,
        text=clipped(", ".join([*node.columns, *(endpoint.route for endpoint in node.endpoints)]), _TEXT_LETTERS),
        signs=tuple(sorted({(sign.kind, sign.name): sign for sign in reversed(signs)}.values())),
        unverified=node.grounding in UNSTATED_GROUNDINGS,
    )


def _page(project: str, header: Summary, body: str, members: list[str]) -> Item:
    opening = _OPENING.split(body, maxsplit=1)[0][:_TEXT_LETTERS]
    signs, refuses = [], []
    if header.kind == "profile":
        signs = _tagged(header.tags)
    elif header.kind == "decision":
        stance = stance_of(header.title, opening, "".join(_REJECTED.findall(body)))
        signs, refuses = _technologies(stance.taken), [named.name for named in stance.refused]
    return Item(
        project=project,
        id=header.id,
        kind=header.kind,
        title=header.title,
        text=clipped("; ".join(members) or opening, _TEXT_LETTERS),
        status=header.status,
        tags=header.tags,
        signs=tuple(sorted(signs)),
        refuses=tuple(sorted(refuses)),
        unverified=header.grounding in UNSTATED_GROUNDINGS,
    )


def _technologies(found: Iterable[stack.Named], package: str = "") -> list[Sign]:
    return [Sign("technology", named.name, named.area, package) for named in found]


def _tagged(tags: Iterable[str]) -> list[Sign]:
    areas = {named.name: named.area for named in stack.every_technology()}
    kinds: dict[str, SkillKind] = {"language": "language", "technology": "technology", "area": "area", "skill": "area"}
    named = ((kinds.get(tag.partition(":")[0]), stack.name_for(tag)) for tag in tags if ":" in tag)
    return [Sign(kind, name, areas.get(name, "")) for kind, name in named if kind]
