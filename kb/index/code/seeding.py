"""Starts a worktree's index of words from another's. The usual update then finds what differs."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from kb.index.code.words import CodeIndex
from kb.index.fresh import mending
from kb.index.lexical import open_if_sound
from kb.index.symbols.siblings import closest

# tantivy's list of the segments that count, and its list of the files that it may remove.
_META, _MANAGED = "meta.json", ".managed.json"


def copy_closest(candidates: list[Path], blobs: Mapping[str, str], folder: Path) -> None:
    """It does not wait for the owner. If that commits meanwhile, the copy may not open, and is then built anew."""
    if folder.exists() or not (source := closest(candidates, _blobs_in, blobs)):
        return
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        _copy(source, draft)
        draft.rename(folder)
    except (OSError, ValueError, LookupError):
        shutil.rmtree(draft, ignore_errors=True)


def _blobs_in(folder: Path) -> dict[str, str]:
    return mending(
        lambda: open_if_sound(CodeIndex, folder),
        # Its owner will mend it.
        lambda: None,
        lambda index: index.state.files if index else {},
    )


def _copy(source: Path, target: Path) -> None:
    """Only what is committed: a file that the owner is still writing could take a name that the copy will need."""
    meta, names = (source / _META).read_bytes(), []
    for segment in json.loads(meta)["segments"]:
        stem = segment["segment_id"].replace("-", "")
        names += [file.name for file in source.glob(f"{stem}.*") if file.suffix != ".del"]
        if deletes := segment.get("deletes"):
            names.append(f"{stem}.{deletes['opstamp']}.del")
    target.mkdir()
    for name in names:
        shutil.copyfile(source / name, target / name)
    (target / _MANAGED).write_text(json.dumps([*names, _META]))
    (target / _META).write_bytes(meta)
