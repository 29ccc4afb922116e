"""Compares the names that one thing goes by in different files."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_FILLERS = frozenset({"service", "services", "microservice", "svc", "srv", "server", "api", "app", "deployment"})


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def letters(name: str) -> str:
    """The same for `orders.base-url`, `Orders:BaseUrl` and `ORDERS_BASEURL`, as frameworks have it."""
    return re.sub(r"[\W_]", "", name).lower()


def stem(name: str) -> str:
    """The same for `cart`, `carts`, `CartService` and `cart-api`."""
    core = "".join(word for word in words(name) if word not in _FILLERS) or letters(name)
    return core.removesuffix("service").removesuffix("s") or core


def image_name(image: str) -> str:
    """Without its registry, owner, tag and digest."""
    return image.partition("@")[0].rpartition("/")[2].partition(":")[0]
