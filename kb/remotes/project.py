"""Which project on which forge a git remote is, and the addresses of its pages. Uses no network."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from kb.base.repository import Repository
from kb.remotes.servers import Server, known_servers

# Both forges also take SSH on port 443, under another name.
_SSH_ALIASES = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}
_RENDERED = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc")


@dataclass(frozen=True)
class Project:
    server: Server
    # Such as `acme/shop`.
    path: str

    @property
    def url(self) -> str:
        return f"{self.server.url}/{self.path}"

    @property
    def request_noun(self) -> str:
        return "merge request" if self._on_gitlab else "pull request"

    def file_url(self, revision: str, path: str, line: int | None = None) -> str:
        url = f"{self.url}{'/-' * self._on_gitlab}/blob/{quote(f'{revision}/{path}', errors='surrogateescape')}"
        # A rendered document has no line numbers.
        return f"{url}{'?plain=1' * path.lower().endswith(_RENDERED)}#L{line}" if line else url

    def new_request_url(self, base: str, branch: str) -> str:
        if self._on_gitlab:
            query = urlencode({"merge_request[source_branch]": branch, "merge_request[target_branch]": base})
            return f"{self.url}/-/merge_requests/new?{query}"
        return f"{self.url}/compare/{quote(base)}...{quote(branch)}?expand=1"

    @property
    def protection_url(self) -> str:
        return f"{self.url}/-/settings/repository" if self._on_gitlab else f"{self.url}/settings/branches"

    @property
    def _on_gitlab(self) -> bool:
        return self.server.product == "GitLab"


def find_project(repository: Repository, remote: str | None) -> Project | None:
    """Goes by the remote's address as it is written, and then as `insteadOf` rewrites it."""
    if remote is None:
        return None
    servers = known_servers()
    written = _project_at(repository.config[f"remote.{remote}.url"], servers)
    return written or _project_at(repository.git.run("remote", "get-url", "--", remote), servers)


def _project_at(address: str, servers: list[Server]) -> Project | None:
    try:
        parts = urlsplit(address if "://" in address else "ssh://" + address.replace(":", "/", 1))
    except ValueError:
        return None
    if parts.scheme == "file" or ":" not in address:
        return None
    host = _SSH_ALIASES.get(parts.hostname or "", parts.hostname)
    server = next((server for server in servers if server.host == host), None)
    if server is None:
        return None
    # GitLab may be served from a folder, which its SSH addresses leave out.
    folder = urlsplit(server.url).path if parts.scheme.startswith("http") else ""
    path = parts.path.removeprefix(f"{folder}/").strip("/").removesuffix(".git")
    names = path.split("/")
    deep_enough = len(names) == 2 or (len(names) > 2 and server.product == "GitLab")
    well_formed = all(re.fullmatch(r"(?!\.+$)[\w.-]+", name, re.ASCII) for name in names)
    return Project(server, path) if deep_enough and well_formed else None
