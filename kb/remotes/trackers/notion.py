"""A page is known by the marker in its first block, and is brought up to date by comparing its blocks with the spec."""

import re
import uuid
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct

from kb.base.errors import KbError
from kb.remotes.api import Unanswered
from kb.remotes.trackers import access
from kb.remotes.trackers.http import TrackerApi
from kb.remotes.trackers.notion_blocks import Json, batches, children_of, gist, rich_text, runs_of, to_blocks
from kb.remotes.trackers.prose import Run, literal, paragraph
from kb.remotes.trackers.protocol import Draft, Ticket, Wiki

_KEY = "NOTION_TOKEN"
_VERSION = {"Notion-Version": "2026-03-11"}
_ATTEMPTS = 3
_PAGE = "the page"
# The blocks that kb puts others into.
_HOLDERS = ("bulleted_list_item", "numbered_list_item", "quote", "table")


class _List(Struct):
    results: list[Json]
    next_cursor: str | None = None


class _Page(Struct):
    id: str
    url: str = ""
    in_trash: bool = False
    properties: dict[str, Json] = {}

    @property
    def title(self) -> str:
        return "".join(run.text for value in self.properties.values() for run in runs_of(value.get("title", ())))


class Notion(Wiki):
    @staticmethod
    def body(draft: Draft) -> list[Json]:
        return list(to_blocks(draft.blocks))

    def connect(self) -> None:
        url, key = access.address("notion_url"), access.key(_KEY, "the secret of an integration")
        self._parent = _page_id(self._place)
        self._api = TrackerApi("Notion", f"{url}/v1", key, _KEY, f"Bearer {key}", **_VERSION)
        self._notes = self._notes_for(url)
        self._me = self._api.call("GET", "/users/me", _Page).id
        if (parent := self._read(self._parent)) is None or parent.in_trash:
            hint = "Open the page in Notion, and add the integration under Connections."
            raise KbError(f"Notion has no page {self._parent} that this integration may see.", hint)

    def page(self, draft: Draft) -> Ticket | None:
        noted = self._notes.made.get(_PAGE)
        page = self._read(noted) if noted else None
        if page is None or page.in_trash:
            page = self._find(draft) or page
        if page is None:
            return Ticket(noted, state="deleted") if noted else None
        self._notes.keep({_PAGE: page.id})
        return Ticket(page.id, url=page.url, state="deleted" if page.in_trash else "live")

    def create(self, draft: Draft) -> Ticket:
        request = {"parent": {"page_id": self._parent}, **_titled(draft), "children": [self._marker([self._me])]}
        page = self._notes.create(
            _PAGE, lambda: self._api.call("POST", "/pages", _Page, request), lambda: self._find(draft)
        )
        self._notes.keep({_PAGE: page.id})
        return Ticket(page.id, url=page.url)

    def fill(self, page: Ticket, draft: Draft) -> bool:
        changed = self._api.call("GET", f"/pages/{page.id}", _Page).title != draft.title
        if changed:
            self._api.call("PATCH", f"/pages/{page.id}", _Page, _titled(draft))
        wanted = self.body(draft)
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._reconcile(page.id, wanted) or changed
            except Unanswered:
                # Sending blocks again could double them. Reading the page again shows what arrived.
                changed = True
        return self._reconcile(page.id, wanted) or changed

    def _reconcile(self, page_id: str, wanted: list[Json]) -> bool:
        present = self._tree(page_id)
        marker = next((block for block in present if self._writers(block)), None)
        if marker is None:
            raise KbError(
                "The page has lost kb's marker, so kb leaves it alone.", "Restore that line, or delete the page."
            )
        present.remove(marker)
        writers = self._writers(marker)
        matches = _matches(list(map(gist, present)), list(map(gist, wanted)))
        kept = set(matches.values())
        others = [block for index, block in enumerate(present) if index not in kept]
        outdated = [block for block in others if _only_by(block, writers)]
        if len(matches) < len(wanted) and self._me not in writers:
            signed = {"paragraph": self._marker([*writers, self._me])["paragraph"]}
            self._api.call("PATCH", f"/blocks/{marker['id']}", dict, signed)
        anchor, missing = marker["id"], list[Json]()
        for index, block in enumerate(wanted):
            if index in matches:
                self._insert(page_id, anchor, missing)
                anchor, missing = present[matches[index]]["id"], []
            else:
                missing.append(block)
        self._insert(page_id, anchor, missing)
        for block in outdated:
            self._api.call("DELETE", f"/blocks/{block['id']}", dict, repeatable=False)
        if theirs := len(others) - len(outdated):
            self.warnings.append(f"Blocks that people added or edited were left on the page: {theirs}.")
        return bool(outdated) or len(matches) < len(wanted)

    def _insert(self, page_id: str, anchor: str, blocks: list[Json]) -> None:
        for batch in batches(blocks):
            request = {"children": batch, "position": {"type": "after_block", "after_block": {"id": anchor}}}
            made = self._api.call("PATCH", f"/blocks/{page_id}/children", _List, request, repeatable=False).results
            if len(made) < len(batch):
                raise Unanswered("Notion did not list the blocks that it made.")
            anchor = made[len(batch) - 1]["id"]

    def _marker(self, writers: list[str]) -> Json:
        """It lists the integrations that have written here, to tell their blocks from people's."""
        line = paragraph(
            "Exported by kb, which finds this page by this line. ", literal(" ".join([self._mark, *writers]))
        )
        return next(to_blocks([line]))

    def _writers(self, block: Json) -> list[str]:
        text = "".join(run.text for run in runs_of(block.get("paragraph", {}).get("rich_text", ())))
        return text.partition(self._mark)[2].split()

    def _find(self, draft: Draft) -> _Page | None:
        """The parent's list of children does not lag. The search does, and is only for a page that was moved."""
        children = [block for block in self._children(self._parent) if block["type"] == "child_page"]
        children.sort(key=lambda block: block["child_page"]["title"] != draft.title)
        for candidate in chain(children, self._search(draft.title)):
            top = self._api.get_if_there(f"/blocks/{candidate['id']}/children?page_size=100", _List)
            if top and any(map(self._writers, top.results)):
                return self._read(candidate["id"])
        return None

    def _search(self, title: str) -> Iterator[Json]:
        request = {"query": title, "filter": {"property": "object", "value": "page"}, "page_size": 20}
        yield from self._api.call("POST", "/search", _List, request, repeatable=True).results

    def _read(self, page_id: str) -> _Page | None:
        return self._api.get_if_there(f"/pages/{page_id}", _Page)

    def _tree(self, page_id: str) -> list[Json]:
        blocks = list(self._children(page_id))
        for block in blocks:
            if block.get("has_children") and block["type"] in _HOLDERS:
                block[block["type"]]["children"] = self._tree(block["id"])
        return blocks

    def _children(self, block_id: str) -> Iterator[Json]:
        query, seen = dict[str, Any](page_size=100), set[str | None]([None])
        while True:
            page = self._api.call("GET", f"/blocks/{block_id}/children?{urlencode(query)}", _List)
            yield from page.results
            if page.next_cursor in seen:
                return
            seen.add(page.next_cursor)
            query["start_cursor"] = page.next_cursor


def _page_id(place: str) -> str:
    path = re.split("[?#]", place)[0].rstrip("/")
    if not (found := re.search(r"[0-9a-f]{32}$", path.replace("-", "").lower())):
        raise KbError(f"{place} is neither the address nor the id of a Notion page.")
    return str(uuid.UUID(found[0]))


def _titled(draft: Draft) -> Json:
    return {"properties": {"title": {"title": list(rich_text([Run(draft.title)]))}}}


def _only_by(block: Json, writers: list[str]) -> bool:
    children = children_of(block)
    own = all(block.get(role, {}).get("id") in writers for role in ("created_by", "last_edited_by"))
    return own and bool(children) == bool(block.get("has_children")) and all(_only_by(one, writers) for one in children)


def _matches(present: list[tuple[object, ...]], wanted: list[tuple[object, ...]]) -> dict[int, int]:
    """For each wanted block that is there already, where it is."""
    # difflib may miss that all are there in order, and then every export would write.
    remaining = iter(enumerate(present))
    in_order = [next((index for index, block in remaining if block == one), -1) for one in wanted]
    if -1 not in in_order:
        return dict(enumerate(in_order))
    alike = SequenceMatcher(None, present, wanted, autojunk=False).get_matching_blocks()
    return {run.b + offset: run.a + offset for run in alike for offset in range(run.size)}
