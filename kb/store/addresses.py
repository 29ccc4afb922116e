"""How a list names a repository: `[NAME=]ADDRESS`, where the address is a URL, a full path or only a name."""

import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

from kb.base.errors import KbError

_NAME = r"\w[\w.-]*"
_HOST = r"(?:\w[\w.+-]*@)?(?:\w[\w.-]*|\[[\da-fA-F:]+\])"
_PATH = r"[\w~/.%+][\w~/.%+@=,-]*"
# No part may begin with a hyphen, which ssh would take for an option, and there is no room for a password.
_REMOTE = re.compile(rf"(?:https|ssh|git)://{_HOST}(?::\d+)?/{_PATH}|{_HOST}:(?!//){_PATH}")


def split_entry(entry: str) -> tuple[str | None, str]:
    found = re.fullmatch(rf"({_NAME})=(.+)", entry)
    return (found[1], found[2]) if found else (None, entry)


def is_name(text: str) -> bool:
    return re.fullmatch(_NAME, text) is not None


def is_path(address: str) -> bool:
    return address.startswith("~/") or Path(address).is_absolute()


def is_local(address: str) -> bool:
    return address.startswith("file:///") or is_path(address)


def is_remote(address: str) -> bool:
    return not is_local(address) and _REMOTE.fullmatch(address) is not None


def require_fetchable(address: str) -> str:
    if not (is_remote(address) or (is_local(address) and address.isprintable())):
        # The address is not repeated, since it may hold a password.
        raise KbError("its address is not an https, ssh or git URL without a password, nor a full path")
    return address


def without_password(address: str) -> str:
    return re.sub(r"(?<=://)[^/:]*:[^/]*@", "", address)


def identity_of(address: str) -> str:
    """The same for each way to write one repository's address."""
    if is_local(address):
        path = Path(address if is_path(address) else _path_in(address)).expanduser()
        # Anyone may have written it. To resolve a share would sign in at its host, and a NUL is in no path.
        return str(path if "\0" in str(path) or path.drive.startswith("\\\\") else path.resolve())
    return "/".join(_parts(re.sub(r"^(\w+://[^/]*):\d+/", r"\1/", address))).casefold()


def repository_name(address: str) -> str:
    """`git@host:team/orders.git` and `orders` both name orders."""
    return _parts(address)[-1]


def free_name(address: str, taken: Collection[str], wanted: str | None = None) -> str:
    """Beside `a/api`, `b/api` is b-api. A name holds no slash, because it stands for a folder in a scan."""
    parts = _parts(address)
    names = [*filter(None, [wanted]), *("-".join(parts[-length:]) for length in (1, 2, 3))]
    numbered = (f"{names[0]}-{number}" for number in count(2))
    return next((name for name in names if name not in taken), None) or next(n for n in numbered if n not in taken)


def _path_in(file_url: str) -> str:
    from urllib.request import url2pathname

    # On Windows, `file:///C:/shop` is not `/C:/shop`.
    return url2pathname(file_url.removeprefix("file://"))


def _parts(address: str) -> list[str]:
    bare = re.sub(r"^(?:\w+://)?(?:[^/]*@)?", "", address.replace("\\", "/")).rstrip("/").removesuffix(".git")
    parts = (re.sub(r"[^\w.-]+", "-", part).strip(".-") for part in re.split("[/:]", bare))
    return [part for part in parts if part] or ["unnamed"]
