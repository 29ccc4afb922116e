"""Sorts a design's words into what it says is there, and what it proposes."""

import re
from collections.abc import Iterator
from functools import cached_property

from kb.records.graph import Node
from kb.spec.checking.draft import PROPOSING, Draft, Role, Sentence
from kb.spec.checking.edges import Stated, edges_in_diagram, edges_in_prose, is_diagram
from kb.spec.checking.reality import Reality

_TO_COME = re.compile(
    r"(?i)\b(?:new|add(?:s|ed|ing)?|will|would|shall|should|must|propos\w+|creat(?:e|es|ed|ing)|introduc\w+|gains?"
    r"|planned|renam\w+)\b"
)
_TODAY = re.compile(r"(?i)\b(?:currently|today|already|at present)\b")
_NOT_SO = re.compile(
    r"(?i)\b(?:not?|never|nor|neither|cannot|without|avoid\w*|instead of|rather than|reject\w*|forbid\w*|ruled? out"
    r"|lacks?|remov\w+|stop\w*|if|unless|might|could|consider\w*|used to|formerly|previously|was|were"
    r"|supersede\w*)\b|n['’]t\b"
)
_QUOTED = re.compile(r"`[^`]*`|\]\([^)]*\)|\[kb:[^\]]*\]")


class Proposals:
    def __init__(self, draft: Draft, reality: Reality) -> None:
        self.draft, self.reality = draft, reality
        # Each cut before its first denial or doubt, as in "use Postgres, not MongoDB".
        self.proposed: list[Sentence] = []
        self.present: list[Sentence] = []
        for sentence in draft.sentences:
            words = _QUOTED.sub(lambda found: "_" * len(found[0]), sentence.text)
            doubt = _NOT_SO.search(words)
            is_to_come = bool(_TO_COME.search(words))
            if sentence.role == "present" or (sentence.role in PROPOSING and _TODAY.search(words)):
                if not (is_to_come or doubt):
                    self.present.append(sentence)
                is_proposed = is_to_come and sentence.role != "present"
            else:
                is_proposed = sentence.role in PROPOSING and (is_to_come or sentence.role != "impact")
            if is_proposed and not (doubt and re.match(r"(?i)was|were|reject|ruled", doubt[0])):
                self.proposed.append(sentence._replace(text=sentence.text[: doubt.start() if doubt else None].strip()))

    @cached_property
    def edges(self) -> list[tuple[int, Stated]]:
        """Those that the graph does not have yet, each with its line."""
        drawn = [*self._drawn(*PROPOSING), *(one for one in self._drawn("present") if one[1].is_new)]
        return [one for one in (*self._said(self.proposed), *drawn) if not self.exists(one[1])]

    @cached_property
    def present_edges(self) -> list[tuple[int, Stated]]:
        return [*self._said(self.present), *(one for one in self._drawn("present") if not one[1].is_new)]

    @cached_property
    def lines(self) -> list[tuple[int, str, bool]]:
        """The proposed sentences and lines of code, and whether each is code."""
        blocks = [one for one in self.draft.passages if one.block.kind == "code" and one.role in PROPOSING]
        code = [
            (one.block.line + offset, line, True)
            for one in blocks
            if not is_diagram(one.text) and one.heading.casefold() != "tasks"
            for offset, line in enumerate(one.text.split("\n"), 1)
        ]
        return [*((one.line, one.text, False) for one in self.proposed), *code]

    def exists(self, edge: Stated) -> bool:
        """Also by way of a broker. People draw the arrow of a store or a queue either way round."""
        reality = self.reality
        return any(
            source == target
            or reality.links(source, target)
            or (source.kind != "service" and reality.links(target, source))
            or any(link.source == target for link in reality.consumers(source))
            or any(link.source == source for link in reality.consumers(target))
            for source in edge.source.nodes
            for target in edge.target.nodes
        )

    def services_for(self, text: str) -> list[Node]:
        """The first that the text names, or else the spec's."""
        return self.reality.services_in(text)[:1] or self._services

    @cached_property
    def _services(self) -> list[Node]:
        listed = list(filter(None, map(self.reality.part, self.draft.listed("services"))))
        return listed or [node for one in self.proposed for node in self.reality.services_in(one.text)]

    def _said(self, sentences: list[Sentence]) -> Iterator[tuple[int, Stated]]:
        for sentence in sentences:
            yield from (
                (sentence.line, one) for one in edges_in_prose(sentence.text, self.reality) if not one.is_denied
            )

    def _drawn(self, *roles: Role) -> Iterator[tuple[int, Stated]]:
        for one in self.draft.passages:
            if one.role in roles and one.block.kind == "code" and is_diagram(one.text):
                yield from ((one.block.line + edge.offset, edge) for edge in edges_in_diagram(one.text, self.reality))
