"""The routes that Rails and Laravel make for a resource."""

from collections.abc import Sequence


def actions(names: Sequence[str], collection: str, member: str) -> list[tuple[str, list[str], str]]:
    """Each action with its verbs and path. `names` are the framework's own, in the order below."""
    routes = (
        (["GET"], collection),
        (["GET"], f"{collection}/{names[1]}"),
        (["POST"], collection),
        (["GET"], member),
        (["GET"], f"{member}/edit"),
        (["PUT", "PATCH"], member),
        (["DELETE"], member),
    )
    return [(name, verbs, path) for name, (verbs, path) in zip(names, routes, strict=True)]


def singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun.removesuffix("ies") + "y"
    return noun.removesuffix("es" if noun.endswith(("sses", "uses", "xes", "ches", "shes")) else "s")
