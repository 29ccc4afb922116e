"""A decision's text, arranged by what each heading and label announces."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from kb.sources.documents.labels import FIELD_ROLES, split_label
from kb.sources.documents.languages import role_of
from kb.sources.documents.languages.language import Role
from kb.sources.documents.markup.blocks import Block


@dataclass(frozen=True)
class Section:
    """A heading or a label, and all that it governs."""

    role: Role
    opener: Block
    blocks: list[Block]
    # The heading that it lies under, if that is not the title.
    parent: Block | None

    @property
    def is_heading(self) -> bool:
        return self.opener.kind == "heading"

    @property
    def is_prominent(self) -> bool:
        """Whether it speaks for the whole decision, and not for one option or example."""
        return self.parent is None or heading_role(self.parent) in ("metadata", "status", "summary")

    @property
    def own_blocks(self) -> list[Block]:
        """Its blocks up to the first subsection."""
        return list(takewhile(lambda block: block.kind != "heading", self.blocks))


class Outline:
    """`blocks` are those under the title, with their labels marked."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.sections = list(_sections(blocks))
        self.roles = frozenset(section.role for section in self.sections)

    def find(self, *roles: Role) -> list[Section]:
        """The sections with these roles: in the order of the roles, the prominent ones first."""
        found = [section for section in self.sections if section.role in roles]
        return sorted(found, key=lambda section: (roles.index(section.role), not section.is_prominent))

    def fields(self, *roles: Role) -> list[Section]:
        """The sections that state these facts about the whole decision."""
        return [section for section in self.find(*roles) if section.is_prominent]

    @cached_property
    def preamble(self) -> list[Block]:
        """What comes before the first section of prose."""
        return list(takewhile(lambda block: not _opens_prose(block), self.blocks))


def heading_role(heading: Block) -> Role | None:
    """The role of a heading such as "Decision", or "Decision: use PostgreSQL"."""
    return role_of(heading.text) or role_of(split_label(heading.text)[0])


def block_role(block: Block) -> Role | None:
    return heading_role(block) if block.kind == "heading" else role_of(block.label)


def under_heading(blocks: list[Block], index: int) -> list[Block]:
    level, end = blocks[index].level, index + 1
    while end < len(blocks) and not (blocks[end].kind == "heading" and blocks[end].level <= level):
        end += 1
    return blocks[index + 1 : end]


def under_item(blocks: list[Block], index: int) -> list[Block]:
    level, end = blocks[index].level, index + 1
    while end < len(blocks) and blocks[end].kind not in ("heading", "row") and blocks[end].level > level:
        end += 1
    return blocks[index + 1 : end]


def _opens_prose(block: Block) -> bool:
    if block.kind == "heading":
        return True
    return block.kind != "field" and block_role(block) in ("context", "decision", "motivation", "summary")


def _sections(blocks: list[Block]) -> Iterator[Section]:
    headings: list[Block] = []
    for index, block in enumerate(blocks):
        while block.kind == "heading" and headings and headings[-1].level >= block.level:
            headings.pop()
        if role := block_role(block):
            value, governed = _content(blocks, index, role)
            opening = [replace(block, kind="paragraph", text=value, label="", level=0)] if value else []
            yield Section(role, block, opening + governed, headings[-1] if headings else None)
        # `## Status: accepted` is a field, and what follows is not about it.
        if block.kind == "heading" and not (role in FIELD_ROLES and split_label(block.text)[0]):
            headings.append(block)


def _content(blocks: list[Block], index: int, role: Role) -> tuple[str, list[Block]]:
    """The value on the opener's own line, and the blocks that belong with it."""
    opener = blocks[index]
    if opener.kind == "heading":
        label, value = split_label(opener.text)
        return value if label else "", under_heading(blocks, index)
    if opener.kind == "field" or (role in FIELD_ROLES and opener.text):
        return opener.text, []
    if opener.level:
        return opener.text, under_item(blocks, index)
    end = index + 1
    while end < len(blocks) and blocks[end].kind != "heading" and (blocks[end].level or not block_role(blocks[end])):
        end += 1
        if role in FIELD_ROLES and not blocks[end - 1].level:
            break
    return opener.text, blocks[index + 1 : end]
