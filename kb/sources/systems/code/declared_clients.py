"""A Feign client names its server once, and declares each request as a route. This writes them out as URLs."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kb.sources.systems.code.literals import Literal
from kb.sources.systems.settings import quote

_NAMED_BY_CONSTANT = re.compile(r"@FeignClient\((?:[^()]{0,300}\b(?:name|value)\s*=)?\s*(?:\w+\.)*([A-Z][A-Z0-9_]+)\b")


def as_requests(literals: list[Literal], code: str) -> Iterator[Literal]:
    """`code` has NULs in place of comments."""
    client = {each.key or "name": each for each in literals if each.callee.endswith("FeignClient")}
    if constant := _NAMED_BY_CONSTANT.search(code):
        line = quote(re.split(r"[\n\0]", constant[0])[-1], constant[1])
        client["name"] = Literal(f"${{{constant[1]}}}", "name", "", "", line)
    server = client.get("url") or client.get("name") or client.get("value")
    if server is None:
        yield from literals
        return
    base = server.value if server.key == "url" else f"http://{server.value}"
    yield Literal(base, "url", "", "request", server.line)
    prefix = client["path"].value if "path" in client else ""
    for literal in literals:
        if literal.callee.endswith("Mapping") and literal.key in ("", "value", "path"):
            verb = literal.callee.removeprefix("@").removesuffix("Mapping")
            yield replace(literal, value=f"{base}{prefix}/{literal.value.lstrip('/')}", key="", callee=verb)
