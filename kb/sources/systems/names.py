"""Compares the names that one thing goes by in different files, and works with paths in the repository."""

import posixpath
import re
from collections.abc import Iterator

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


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "."


def joined(folder: str, relative: str) -> str:
    """It may lie outside the repository, and then matches none of its paths."""
    return posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))


def upwards(path: str) -> Iterator[str]:
    """The path itself, then each folder that holds it, ending with "."."""
    while path != ".":
        yield path
        path = folder_of(path)
    yield "."
