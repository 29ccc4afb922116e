"""Notion, with the limits on size that its types do not state."""

import json
import uuid
from urllib.parse import parse_qsl, urlsplit

from tests.export.schemas import check_notion
from tests.export.stand_in import KEY, Refusal, StandIn, length

PARENT = str(uuid.UUID(int=1))


def _check_sizes(value, depth=0):
    if isinstance(value, list):
        assert len(value) <= 100
        for item in value:
            _check_sizes(item, depth)
    elif isinstance(value, dict):
        assert depth <= 2
        for key, item in value.items():
            _check_sizes(item, depth + (key == "children"))
    elif isinstance(value, str):
        assert length(value) <= 2000


def text_of(block):
    content = block[block["type"]]
    cells = content.get("cells") or [content.get("rich_text", [])]
    return "|".join("".join(piece["text"]["content"] for piece in cell) for cell in cells)


class Notion(StandIn):
    name, authorization = "notion", f"Bearer {KEY}"
    throttled = 529, {"code": "service_overload", "message": "Slow down"}, {"Retry-After": "0"}

    def __init__(self):
        super().__init__()
        self.bot = "first-integration"
        self.pages, self.children = {PARENT: {"id": PARENT}}, {PARENT: []}
        parent = f"{self.url}/Specs-{PARENT.replace('-', '')}?pvs=4"
        self.environment = {"KB_NOTION_URL": self.url, "KB_NOTION_PARENT": parent, "NOTION_TOKEN": KEY}

    def titles(self):
        return [block["child_page"]["title"] for block in self.children[PARENT]]

    @property
    def newest(self):
        return list(self.pages)[-1]

    def blocks(self, parent=None):
        """Of the newest page, in the order of reading."""
        return [one for block in self.children[parent or self.newest] for one in [block, *self.blocks(block["id"])]]

    def lines(self):
        return [*map(text_of, self.blocks())]

    def add(self, title):
        page_id = str(uuid.uuid4())
        properties = {"title": {"title": [{"text": {"content": title}}]}}
        self.pages[page_id] = {"id": page_id, "url": f"{self.url}/{page_id}", "properties": properties}
        self.children[page_id] = []
        self.children[PARENT].append({"id": page_id, "type": "child_page", "child_page": {"title": title}})
        return self.pages[page_id]

    def insert(self, parent, position, blocks, author):
        stored = []
        for block in blocks:
            content, block_id = dict(block[block["type"]]), str(uuid.uuid4())
            self.children[block_id] = []
            inner = self.insert(block_id, 0, content.pop("children", []), author)
            people = {"created_by": {"id": author}, "last_edited_by": {"id": author}}
            stored.append({**block, block["type"]: content, "id": block_id, "has_children": bool(inner), **people})
        self.children[parent][position:position] = stored
        return stored

    def handle(self, method, path, headers, body):
        assert headers["Notion-Version"] == "2026-03-11" and int(headers["Content-Length"] or 0) <= 500_000
        assert json.dumps(body).count('"rich_text"') <= 1000
        _check_sizes(body)
        address = urlsplit(path)
        query = {key: int(value) if key == "page_size" else value for key, value in parse_qsl(address.query)}
        routes = {
            "GET /users/me": lambda given: {"id": self.bot},
            "GET /pages/(.+)": self._page,
            "PATCH /pages/(.+)": self._retitle,
            "POST /pages": self._create,
            "POST /search": self._search,
            "GET /blocks/(.+)/children": self._list,
            "PATCH /blocks/(.+)/children": self._append,
            "PATCH /blocks/(.+)": self._rewrite,
            "DELETE /blocks/(.+)": self._delete,
        }
        return self.route(routes, method, address.path.removeprefix("/v1"), query | (body or {}))

    def _page(self, given, page_id):
        check_notion("GetPage", given | {"page_id": page_id})
        if page_id not in self.pages:
            raise Refusal(404, {"message": "Could not find page"})
        return self.pages[page_id]

    def _retitle(self, given, page_id):
        check_notion("UpdatePage", given | {"page_id": page_id})
        self.writing("retitle")
        self.pages[page_id] |= given
        return self.pages[page_id]

    def _create(self, given):
        check_notion("CreatePage", given)
        assert given["parent"] == {"page_id": PARENT}
        self.writing("create")
        page = self.add(given["properties"]["title"]["title"][0]["text"]["content"])
        self.insert(page["id"], 0, given["children"], self.bot)
        return page

    def _search(self, given):
        check_notion("Search", given)
        pages = (page for page in self.pages.values() if not page.get("in_trash"))
        return {"results": [page for page in pages if given["query"] in json.dumps(page)]}

    def _list(self, given, block_id):
        check_notion("ListBlockChildren", given | {"block_id": block_id})
        blocks, start = self.children[block_id], int(given.get("start_cursor", 0))
        end = start + min(40, given["page_size"])
        return {"results": blocks[start:end], "next_cursor": str(end) if end < len(blocks) else None}

    def _append(self, given, block_id):
        check_notion("AppendBlockChildren", given | {"block_id": block_id})
        self.writing("append")
        anchor = [block["id"] for block in self.children[block_id]].index(given["position"]["after_block"]["id"])
        return {"results": self.insert(block_id, anchor + 1, given["children"], self.bot)}

    def _rewrite(self, given, block_id):
        check_notion("UpdateBlock", given | {"block_id": block_id})
        self.writing("rewrite")
        block = next(block for block in self.blocks() if block["id"] == block_id)
        block |= given
        return block

    def _delete(self, given, block_id):
        check_notion("DeleteBlock", given | {"block_id": block_id})
        self.writing("delete")
        siblings = self.children[self.newest]
        return siblings.pop([block["id"] for block in siblings].index(block_id))
