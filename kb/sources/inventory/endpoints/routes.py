"""A route as one file declares it, in one spelling for every framework."""

import re

from msgspec import Struct

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
ANY = "ANY"
_PARAMETERS = (
    r"\(\?P?<(\w+)>(?:[^()]|\([^()]*\))*\)",  # (?P<id>[0-9]+)
    r"\{\*{0,2}(\w++)(?:[^{}]|\{[^{}]*\})*+\}",  # {id}, {id:int}, {*rest}
    r"<(?:\w+(?:\([^()]*\))?:)?(\w+)(?:\.\.)?>",  # <id>, <int:id>
    r"(?<![\w}]):(\w+)(?:\([^()]*\))?[?*+]?",  # :id, :id?
    r"(?<=/)\*(\w+)",  # *rest
)
_PARAMETER = re.compile("|".join(_PARAMETERS))


class Route(Struct, array_like=True):
    route: str
    handler: str | None
    quote: str


def spell(verb: str, *pieces: str) -> str:
    """Such as `GET /orders/{id}`."""
    path = _PARAMETER.sub(lambda match: f"{{{match[match.lastindex or 0]}}}", "/" + "/".join(pieces))
    return f"{verb} /{'/'.join(filter(None, path.split('/')))}"


def verbs_among(words: list[str]) -> list[str]:
    """The verbs that the words name, as `get`, `RequestMethod.GET` or `http.MethodGet` does."""
    named = {word.upper().removeprefix("METHOD_").removeprefix("METHOD") for word in words}
    return [verb for verb in VERBS if verb in named]


def verb_named(name: str) -> list[str]:
    """The verbs served by a router's method of that name: one, or none."""
    return [ANY] if name.lower() in ("all", "any") else verbs_among([name])
