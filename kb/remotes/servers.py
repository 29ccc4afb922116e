"""The forges that the user has named, each with the variables whose tokens are meant for it.

Nothing here comes from a repository: its remote can only pick one of these servers.
"""

import os
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from kb.base.errors import KbError
from kb.base.user_settings import load_user_settings

Product = Literal["GitHub", "GitLab"]

HOW_TO_NAME_A_SERVER = "If it is your own GitHub or GitLab, name it: `kb config github_url URL`, or `gitlab_url`."

_GITHUB = "https://github.com"
_GITLAB = "https://gitlab.com"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_GITHUB_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_ENTERPRISE_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


@dataclass(frozen=True)
class Server:
    product: Product
    url: str
    api_url: str
    # Empty where the usual variables are meant for another server.
    token_variables: tuple[str, ...]

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


class NoToken(KbError):
    """The user has given no token for this server."""


def known_servers() -> list[Server]:
    """Where two have one host, the first counts."""
    settings, variable = load_user_settings(), os.environ.get
    servers = []
    if in_actions := variable("GITHUB_SERVER_URL"):
        servers.append(_github(in_actions, _GITHUB_TOKENS, variable("GITHUB_API_URL")))
    if enterprise := variable("GH_HOST") or settings.github_url:
        servers.append(_github(enterprise, _ENTERPRISE_TOKENS))
    servers = [server for server in servers if server.url != _GITHUB or server.token_variables == _GITHUB_TOKENS]
    servers.append(_github(_GITHUB, () if in_actions else _GITHUB_TOKENS))
    in_ci = variable("CI_SERVER_URL")
    gitlab = server_url(in_ci or variable("GITLAB_HOST") or settings.gitlab_url or _GITLAB)
    api_url = server_url((in_ci and variable("CI_API_V4_URL")) or f"{gitlab}/api/v4")
    return [
        *servers,
        Server("GitLab", gitlab, api_url, ("GITLAB_TOKEN",)),
        Server("GitLab", _GITLAB, f"{_GITLAB}/api/v4", ()),
    ]


def token_for(server: Server) -> str:
    name = next((name for name in server.token_variables if os.environ.get(name, "").strip()), None)
    if name is None:
        raise NoToken(f"kb has no token for {server.host}.", _how_to_give_a_token(server))
    token, api = os.environ[name].strip(), urlsplit(server.api_url)
    if not (token.isascii() and token.isprintable()):
        raise KbError(f"${name} holds characters that no token has.", "Set it again.")
    if api.scheme != "https" and api.hostname not in LOOPBACK:
        raise KbError(f"kb will not send a token unencrypted to {server.api_url}.", "Name the server with https://.")
    return token


def server_url(address: str) -> str:
    """A host alone stands for its https address."""
    url = (address if "://" in address else f"https://{address}").strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable or any(letter in url for letter in " ?#"):
        raise KbError(
            "A forge's address must look like https://git.example.com, with no user or password.",
            "Check github_url and gitlab_url in `kb config`, and $GH_HOST and $GITLAB_HOST.",
        )
    return url


def _github(address: str, token_variables: tuple[str, ...], api_url: str | None = None) -> Server:
    url = server_url(address)
    in_the_cloud = url == _GITHUB or url.endswith(".ghe.com")
    usual_api_url = url.replace("://", "://api.") if in_the_cloud else f"{url}/api/v3"
    return Server("GitHub", url, server_url(api_url or usual_api_url), token_variables)


def _how_to_give_a_token(server: Server) -> str:
    if not server.token_variables and server.product == "GitLab":
        return f"$GITLAB_TOKEN is meant for your own server. Set GITLAB_HOST={server.host} with a token for this one."
    if not server.token_variables:
        return "$GITHUB_TOKEN is meant for the server that $GITHUB_SERVER_URL names, so kb does not send it here."
    may = "has the `api` scope" if server.product == "GitLab" else "may write pull requests"
    return f"Set {server.token_variables[0]} to a token that {may}."
