"""A Feign client names its server once, and declares each request as a route. This writes them out as URLs."""

from collections.abc import Iterator

from msgspec.structs import replace

from kb.sources.systems.code.literals import Literal


def as_requests(literals: list[Literal]) -> Iterator[Literal]:
    client = {each.key or "name": each for each in literals if each.callee.endswith("FeignClient")}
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
