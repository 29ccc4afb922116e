"""Where a job's pip gets kb. A bare name is never assumed, since on an index it may be a stranger's package."""

import ipaddress
import json
import re
from importlib import metadata
from urllib.parse import urlsplit

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from kb.base.errors import KbError

DISTRIBUTION = "kb-knowledge"
EXAMPLE = "git+https://HOST/OWNER/kb.git@COMMIT"

_SCHEMES = ("https", "git+https", "git+ssh")
_PRIVATE_ENDINGS = (".local", ".localhost", ".internal", ".lan", ".corp", ".home.arpa")


def checked(text: str) -> str:
    """The requirement as it is written into a workflow. Errors do not repeat it, since it may hold a password."""
    text = text.strip()
    # Both forges expand `$` in a variable's value.
    if "$" in text or not (text.isascii() and text.isprintable()):
        raise KbError("The requirement may hold only plain characters, and no `$`.")
    if re.match(r"[\w+]+://", text):
        text = f"{DISTRIBUTION} @ {text}"
    try:
        requirement = Requirement(text)
        address = urlsplit(requirement.url or "")
    except (InvalidRequirement, ValueError) as error:
        raise KbError("That is no requirement that pip in CI could install.", f"Give one like {EXAMPLE}.") from error
    if canonicalize_name(requirement.name) != DISTRIBUTION:
        raise KbError(f"kb's distribution is {DISTRIBUTION}, and `{requirement.name}` is something else.")
    if requirement.url and (address.scheme not in _SCHEMES or not address.hostname):
        raise KbError(f"A job can fetch kb safely only over {', '.join(_SCHEMES)}.", f"Give one like {EXAMPLE}.")
    if address.password or address.query or (address.username and address.scheme != "git+ssh"):
        raise KbError(
            "That address may hold a credential, and the workflows are committed.",
            "Give it without a user or a query, and let the job's git or pip sign in.",
        )
    return text


def is_from_an_index(requirement: str) -> bool:
    return Requirement(requirement).url is None


def installed_from() -> str | None:
    """This very kb, if it came from an address that looks public. pip and uv record it as PEP 610 says."""
    try:
        origin = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
        url, details = origin["url"], []
        if not _looks_public(url):
            return None
        if "vcs_info" in origin:
            url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
        elif digest := origin["archive_info"].get("hashes", {}).get("sha256"):
            details.append(f"sha256={digest}")
        if "subdirectory" in origin:
            details.append(f"subdirectory={origin['subdirectory']}")
        return checked(f"{url}#{'&'.join(details)}" if details else url)
    except (metadata.PackageNotFoundError, KbError, KeyError, ValueError):
        # The caller then tells the user to name one.
        return None


def _looks_public(url: str) -> bool:
    address = urlsplit(url)
    host = address.hostname or ""
    try:
        public = ipaddress.ip_address(host).is_global
    except ValueError:
        public = "." in host and not host.endswith(_PRIVATE_ENDINGS)
    return public and address.scheme == "https"
