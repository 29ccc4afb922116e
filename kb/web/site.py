"""The site: a table of named files, each made when it is asked for."""

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import msgspec

from kb.base.errors import KbError
from kb.store.store import Store
from kb.web import pages
from kb.web.edition import Edition
from kb.web.views import VIEWS, Data, View

_ASSETS = Path(__file__).parent / "assets"


@cache
def assets() -> dict[str, Path]:
    return {f"assets/{path.relative_to(_ASSETS).as_posix()}": path for path in _ASSETS.rglob("*") if path.is_file()}


class Site:
    def __init__(self, store: Store, *, local: bool) -> None:
        self.edition = Edition(store, local=local)
        self.views = {view.name: view for view in VIEWS if local or not view.local_only}
        sheets = [name for name in (f"assets/{view}.css" for view in self.views) if name in assets()]
        self._pages: dict[str, Callable[[], bytes]] = {
            pages.INDEX: partial(pages.index, self.edition, self.views.values(), sheets),
            pages.FULL_LIST: partial(pages.full_list, self.edition),
        }
        self._tables: dict[str, Data] = {}
        self._made: dict[str, bytes] = {}

    def names(self) -> Iterator[str]:
        left_out = {view.name for view in VIEWS} - self.views.keys()
        yield from (name for name, path in assets().items() if path.stem not in left_out)
        yield from (*self._pages, "data/site.js")
        for view in self.views.values():
            with self.edition.lock:
                keys = list(self._table(view))
            yield from (f"data/{view.name}/{key}.js" for key in keys)

    def read(self, name: str) -> bytes | None:
        """None for a name that is not in the table."""
        if name in assets():
            return assets()[name].read_bytes()
        if name == "data/site.js":
            return _script("receive", "site", self._description())
        if name in self._made:
            return self._made[name]
        with self.edition.lock:
            if name in self._pages:
                return self._kept(name, self._pages[name]())
            return self._data(name) if name.startswith("data/") and name.endswith(".js") else None

    def _data(self, name: str) -> bytes | None:
        path = name.removeprefix("data/").removesuffix(".js")
        view_name, _, key = path.partition("/")
        if not (view := self.views.get(view_name)):
            return None
        try:
            if not (make := self._table(view).get(key)):
                return None
            script = _script("receive", path, make())
        except KbError as error:
            if not self.edition.local:
                raise
            return _script("refuse", path, {"message": error.message, "hints": error.hints})
        return script if view.local_only else self._kept(name, script)

    def _table(self, view: View) -> Data:
        # What is private lies outside git, and changes while no ref moves.
        if view.local_only or view.name not in self._tables:
            self._tables[view.name] = view.data(self.edition)
        return self._tables[view.name]

    def _kept(self, name: str, content: bytes) -> bytes:
        if self.edition.local:
            self._made[name] = content
        return content

    def _description(self) -> dict[str, object]:
        edition = self.edition
        refs = repr(sorted(edition.store.refs.items())).encode(errors="replace")
        return {
            "name": edition.name,
            "local": edition.local,
            "state": hashlib.sha256(refs).hexdigest() if edition.local else None,
            "scripts": {
                name: [script for script in (*view.needs, f"{name}.js") if f"assets/{script}" in assets()]
                for name, view in self.views.items()
            },
        }


def _script(verb: str, name: str, value: object) -> bytes:
    """Data comes as a script, as a page that is opened from a file can fetch nothing else.

    It is ASCII, whatever encoding a host claims, and is parsed as JSON, where `__proto__` is a key like any other.
    """
    text = json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
    return f"kb.{verb}({json.dumps(name)},JSON.parse({json.dumps(text)}));\n".encode()
