"""Puts the map's layout library into the package, from the npm registry. Building needs no Node."""

import base64
import hashlib
import http.client
import io
import os
import queue
import re
import tarfile
import threading
import urllib.request
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE, VERSION = "@dagrejs/dagre", "3.1.5"
INTEGRITY = "sha512-KPbJ8C3/hnevW2itK2B9+xXd8lL6Z6zYqQiMWQ1syhSPSpjP//JOAGPz+jK2aJpfdc6JFAF8gAXIZEohacVJrw=="
FOLDER = "kb/web/assets/vendor"
# Each with its path in the package.
FILES = {
    "dagre.min.js": "dist/dagre.min.js",
    "dagre.min.js.LEGAL.txt": "dist/dagre.min.js.LEGAL.txt",
    "dagre.LICENSE.txt": "LICENSE",
}
STAMP = "dagre.VERSION.txt"
STRICT = "KB_STRICT_BUILD"

_PUBLIC_REGISTRY = "https://registry.npmjs.org"
_SECONDS, _STRICT_SECONDS = 8, 120


class Unavailable(Exception):
    pass


class LibraryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        strict = os.environ.get(STRICT, "") not in ("", "0")
        try:
            provide(Path(self.root), _STRICT_SECONDS if strict else _SECONDS)
        except Unavailable as error:
            message = f"{PACKAGE} {VERSION} could not be fetched: {error}. npm_config_registry names another registry."
            if strict:
                self.app.abort(message)
            self.app.display_warning(f"{message} Without it, `kb ui` lists the map instead of drawing it.")
        build_data["artifacts"].append(f"/{FOLDER}")


def provide(root: Path, seconds: float) -> None:
    folder, stamp = root / FOLDER, f"{PACKAGE} {VERSION} {INTEGRITY}\n".encode()
    if all((folder / name).is_file() for name in (*FILES, STAMP)) and (folder / STAMP).read_bytes() == stamp:
        return
    data = _download(f"{registry(root)}/{PACKAGE}/-/{PACKAGE.rpartition('/')[2]}-{VERSION}.tgz", seconds)
    if f"sha512-{base64.b64encode(hashlib.sha512(data).digest()).decode()}" != INTEGRITY:
        raise Unavailable("what the registry sent does not match the pinned hash")
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for name, path in FILES.items():
            member = archive.extractfile(f"package/{path}")
            assert member
            (folder / name).write_bytes(member.read())
    # Last, so that an interrupted build fetches again.
    (folder / STAMP).write_bytes(stamp)


def registry(root: Path) -> str:
    """As npm finds it: the scope's own before the general one, and the environment before the files."""
    environment = {name.lower(): value for name, value in os.environ.items()}
    settings: dict[str, str] = {}
    for file in (Path(environment.get("npm_config_userconfig") or Path.home() / ".npmrc"), root / ".npmrc"):
        text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
        settings |= re.findall(r"""^[ \t]*((?:@[\w.-]+:)?registry)[ \t]*=[ \t]*["']?([^\s"']+)""", text, re.MULTILINE)
    keys = (f"{PACKAGE.partition('/')[0]}:registry", "registry")
    named = (environment.get(f"npm_config_{key}") or settings.get(key) for key in keys)
    return os.path.expandvars(next(filter(None, named), _PUBLIC_REGISTRY)).rstrip("/")


def _download(address: str, seconds: float) -> bytes:
    """In a thread, because a socket's timeout bounds neither a name's look-up nor a slow reply."""
    outcome = queue.SimpleQueue[bytes | Exception]()

    def fetch() -> None:
        try:
            with urllib.request.urlopen(address, timeout=seconds) as reply:
                outcome.put(reply.read())
        except (ValueError, http.client.InvalidURL):
            # Their messages quote the address, which may hold a password.
            outcome.put(Unavailable("the registry's address cannot be used"))
        except (OSError, http.client.HTTPException) as error:
            outcome.put(error)

    threading.Thread(target=fetch, daemon=True).start()
    try:
        result = outcome.get(timeout=seconds)
    except queue.Empty:
        raise Unavailable(f"the registry did not answer in {seconds} seconds") from None
    if isinstance(result, Exception):
        raise Unavailable(str(result))
    return result
