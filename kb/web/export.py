"""Writes the site's table into a folder."""

import shutil
import tempfile
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import is_draft, replace_file
from kb.store.store import Store
from kb.web.pages import FULL_LIST, INDEX
from kb.web.site import Site

# Lists what an export wrote, which is all that the next one may replace or delete.
MANIFEST = ".kb-site"


def export(store: Store, folder: Path) -> int:
    """Returns the number of files. All are made before the folder is touched, so a failure leaves the earlier site."""
    store.require_tip()
    folder = folder.resolve()
    earlier = _earlier_export(folder)
    site = Site(store, local=False)
    names = sorted(site.names())
    _require_room(folder, {*names} - earlier, {*names} | earlier)
    with tempfile.TemporaryDirectory(prefix="kb-site-") as scratch:
        for name in names:
            content = site.read(name)
            assert content is not None
            _with_parent(Path(scratch, name)).write_bytes(content)
        # Until the end it lists both, so that a later export can finish an interrupted one.
        _write_manifest(folder, {*names} | earlier)
        for name in names:
            shutil.move(Path(scratch, name), _with_parent(folder / name))
    for name in earlier - {*names}:
        (folder / name).unlink(missing_ok=True)
    _write_manifest(folder, {*names})
    return len(names)


def _earlier_export(folder: Path) -> set[str]:
    if folder.exists() and not folder.is_dir():
        raise KbError(f"{folder} is a file.", "Name a new or empty folder.")
    if (folder / MANIFEST).is_file():
        return set((folder / MANIFEST).read_text("utf-8", "replace").splitlines()) - {""}
    if folder.exists() and not all(is_draft(path.name) for path in folder.iterdir()):
        raise KbError(f"{folder} holds files that `kb ui` did not write.", "Name a new or empty folder.")
    return set()


def _require_room(folder: Path, new: set[str], touched: set[str]) -> None:
    """The folder may have come from anyone, with links in it, or with a manifest that names other files."""
    for name in sorted({MANIFEST, *touched}):
        path = folder / name
        is_sites = name in (MANIFEST, INDEX, FULL_LIST) or name.startswith(("assets/", "data/"))
        if not is_sites or path.resolve() != path or not path.is_relative_to(folder) or path.is_dir():
            raise KbError(f"{path} is no plain file of an earlier export.", "Name a new or empty folder.")
        if name in new and path.exists():
            raise KbError(f"{path} is in the way, and `kb ui` did not write it.", "Move it, or name another folder.")


def _write_manifest(folder: Path, names: set[str]) -> None:
    replace_file(folder / MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
