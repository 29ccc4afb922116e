"""Recognises endpoints in what a person types, and in the text of a function."""

import difflib
import re
from collections.abc import Mapping, Sequence

from kb.base.errors import KbError
from kb.records.graph import Endpoint, Node

_PARAMETER = re.compile(r"\{[^}]*\}|<[^>]*>|(?<=/):\w+")
_CANDIDATES_SHOWN = 10


def find_endpoint(nodes: list[Node], wanted: str) -> tuple[Node, Endpoint]:
    """By its whole route, by its path alone, or by the last part of an RPC's name."""
    known = [(node, endpoint) for node in nodes for endpoint in node.endpoints]
    asked = _comparable(wanted)
    exact = [pair for pair in known if _comparable(pair[1].route) == asked]
    ending = re.compile(rf"[ .]{re.escape(asked)}$|^rpc .*/{re.escape(asked)}$")
    matches = exact or [pair for pair in known if ending.search(_comparable(pair[1].route))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        choices = [f'"{endpoint.route}" --service {node.name}' for node, endpoint in matches[:_CANDIDATES_SHOWN]]
        raise KbError(f"{wanted!r} names {len(matches)} endpoints. Say which:", *choices)
    if served := [endpoint.route for node, endpoint in known if node.name == wanted]:
        hints = [f'kb flow "{route}" --service {wanted}' for route in served[:_CANDIDATES_SHOWN]]
        raise KbError(f"{wanted} is a service. Name one of its endpoints, which `kb graph {wanted}` lists:", *hints)
    near = difflib.get_close_matches(wanted, {endpoint.route for _, endpoint in known}, n=3, cutoff=0.5)
    hints = [f"Did you mean {route}?" for route in near] or ["`kb graph SERVICE` lists a service's endpoints."]
    raise KbError(f"No endpoint is called {wanted!r}.", *hints)


def routes_named(routes: Sequence[str], body: Mapping[int, str]) -> dict[str, list[int]]:
    """With the lines that name each. Where several share a path, the verb that the text uses picks among them."""
    named = {route: lines for route in routes if (lines := _lines_naming(route, body))}
    words = {word.upper() for line in body.values() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", line)}
    with_verb = {route: lines for route, lines in named.items() if route.partition(" ")[0] in {*words, "RPC", "ANY"}}
    return with_verb or named


def _comparable(route: str) -> str:
    return _PARAMETER.sub("{}", " ".join(route.split())).casefold()


def _lines_naming(route: str, body: Mapping[int, str]) -> list[int]:
    """An RPC is named by a call of its method, in any language's spelling, and a route by its fixed opening."""
    verb, _, path = route.partition(" ")
    if verb == "RPC":
        method = "_?".join(map(re.escape, re.findall("[A-Z][^A-Z]*|[^A-Z]+", path.rpartition("/")[2])))
        pattern = rf"(?i)(?:[.>]|^\s*){method}(?:async)?\("
    elif len(fixed := _PARAMETER.split(path)[0].rstrip("/")) > 1:
        pattern = rf"{re.escape(fixed)}\b"
    else:
        return []
    return [number for number, line in body.items() if re.search(pattern, line)]
