"""Keeps a person's edits of a record that was dismissed before any approval, since no commit holds them after that."""

from pathlib import Path

import msgspec

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.store.objects import Changes
from kb.store.snapshot import Unit
from kb.store.store import Store


def set_aside(store: Store, record_id: str, unit: Unit) -> None:
    files = {file.path: store.shelf.read(file.blob) for file in unit if file}
    replace_file(_path(store, record_id), msgspec.msgpack.encode(files))


def files_set_aside(store: Store, record_id: str) -> Changes:
    path = _path(store, record_id)
    try:
        files = msgspec.msgpack.decode(path.read_bytes(), type=dict[str, bytes]) if path.exists() else {}
    except msgspec.DecodeError as error:
        raise KbError(
            f"{path} is damaged. It holds the edits that were made before the dismissal.",
            "Copy what you need from it and delete it. `kb restore` then gives the record as it was extracted.",
        ) from error
    return {name: store.objects.write(content) for name, content in files.items()}


def forget_set_aside(store: Store, record_id: str) -> None:
    _path(store, record_id).unlink(missing_ok=True)


def _path(store: Store, record_id: str) -> Path:
    # Outside the caches, which anyone may delete, and never pushed.
    return store.repository.common_dir / "kb-dismissed" / record_id
