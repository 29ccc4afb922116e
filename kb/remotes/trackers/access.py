"""A tracker's address and key. They come from the user's settings and environment, and never from a repository."""

import os
from urllib.parse import urlsplit

from kb.base.errors import KbError
from kb.base.user_settings import load_user_settings
from kb.remotes.servers import LOOPBACK, server_url


def setting(name: str, *other_ways: str) -> str:
    variable = f"KB_{name.upper()}"
    value = os.environ.get(variable, "").strip() or getattr(load_user_settings(), name, None)
    if not value:
        raise KbError(f"{name} is not set.", f"Run `kb config {name} VALUE`, or set {variable}.", *other_ways)
    return value


def address(name: str) -> str:
    return checked_address(name, setting(name))


def checked_address(name: str, value: str) -> str:
    try:
        url = server_url(value)
    except KbError:
        raise KbError(f"{name} must look like https://tracker.example.com, with no user or password.") from None
    if not url.startswith("https://") and urlsplit(url).hostname not in LOOPBACK:
        raise KbError(f"kb will not send a key unencrypted to {url}.", f"Give {name} with https://.")
    return url


def key(variable: str, what: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        raise KbError(f"{variable} is not set.", f"Set it to {what}. `--dry-run` needs no key.")
    if not (value.isascii() and value.isprintable()) or "  " in value:
        raise KbError(f"${variable} holds characters that no key has.", "Set it again.")
    return value
