"""Where git may sign in. Some helpers and headers answer for every host, and kb.yaml may name any."""

import re

from kb.base.repository import Repository

# `quit` also keeps git from asking the program in GIT_ASKPASS.
ANONYMOUS = (
    *("-c", "credential.helper="),
    *("-c", "credential.helper=!f() { echo quit=1; }; f"),
    *("-c", "http.extraHeader="),
)
SIGN_IN_REFUSED = "told us to quit"
HOW_TO_SIGN_IN = "it asks git to sign in, and only kb.yaml names its host. `git config kb.NAME.place URL` allows that"

_HOST = re.compile(r"(?:\w+://)?(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)")
_NAMES_A_URL = re.compile(r"(?:credential|http|url)\.(.+)\.\w+")
_HOLDS_A_URL = re.compile(r"remote\..+\.url|url\..+\.insteadof")


def is_known_host(repository: Repository, address: str) -> bool:
    """Whether git's own settings name it: for a remote, for credentials, or in a rewriting of addresses."""
    named = [found[1] for key in repository.config if (found := _NAMES_A_URL.fullmatch(key))]
    held = [value for key, value in repository.config.items() if _HOLDS_A_URL.fullmatch(key)]
    return _host(address) in map(_host, [*named, *held])


def _host(address: str) -> str:
    found = _HOST.match(address)
    return found[1].casefold() if found else ""
