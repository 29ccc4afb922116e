"""The server that the user chose, and the key that they meant for it."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kb.base.errors import KbError
from kb.base.redaction import MASK
from kb.base.user_settings import UserSettings, check_key_variable, check_model_url

_USUAL_URLS = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "ollama": "http://127.0.0.1:11434",
}
_HOSTS_THAT_NEED_A_KEY = ("api.openai.com", "api.anthropic.com")

_taken_keys: dict[str, str] = {}


@dataclass(frozen=True)
class Endpoint:
    provider: str
    url: str
    key_variable: str
    key: str = field(repr=False)
    seconds: float

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_local(self) -> bool:
        return self.host in ("localhost", "127.0.0.1", "::1")

    @property
    def lacks_key(self) -> bool:
        return not self.key and self.host in _HOSTS_THAT_NEED_A_KEY

    def without_key(self, text: str) -> str:
        # A shorter one is a placeholder for a local server, and may well be an ordinary word.
        return text.replace(self.key, MASK) if len(self.key) >= 8 else text


def chosen_endpoint(settings: UserSettings) -> Endpoint:
    url = check_model_url(settings.model_url or _USUAL_URLS[settings.model_provider])
    if settings.model_provider != "openai":
        url = url.removesuffix("/v1")
    return Endpoint(settings.model_provider, url, settings.model_key_variable, _key(settings), settings.model_timeout)


def _key(settings: UserSettings) -> str:
    """Takes the key out of the environment, so that no child process inherits it."""
    name = check_key_variable(settings.model_key_variable)
    if name in os.environ:
        _taken_keys[name] = os.environ[name].strip()
        if not (settings.embedding_url and settings.embedding_key_variable == name):
            del os.environ[name]
    key = _taken_keys.get(name, "")
    # An HTTP library's complaint about such a header would quote it.
    if not (key.isascii() and key.isprintable()):
        del _taken_keys[name]
        raise KbError(f"${name} holds a line break or another character that no key has.")
    return key
