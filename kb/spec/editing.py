"""Lets an editor or an agent change a spec through a file, without undoing what happened to it meanwhile."""

import re
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.records.fields import differing_fields, label
from kb.records.page import Page
from kb.records.parsing import parse_record
from kb.spec.document import Spec, read_spec_file, spec_in, topic_of
from kb.store.commits import Message
from kb.store.proposal import Proposal
from kb.store.store import Store

# The version that a copy was made from. It is only ever in the copy.
_BASE = "copy_of"


def write_copy(store: Store, spec: Spec, path: Path) -> None:
    """It writes over nothing but a copy whose edits are all stored."""
    try:
        if path.exists() and not _is_stored(store, spec, path):
            raise KbError(
                f"{path} holds text that kb has not stored, so it was left alone.",
                f"Store it with `kb spec save {path}`, or name another file.",
            )
        replace_file(path, spec.page.with_value(_BASE, store.objects.write(spec.page.render()), ["id", _BASE]).render())
    except OSError as error:
        raise KbError(f"Cannot write {path}: {error.strerror}.") from error


def save_copy(store: Store, path: Path) -> tuple[Spec, list[str]]:
    """Proposes what was changed in the copy, and names those fields. Call it inside `Writer.run`."""
    copy = read_spec_file(store, path)
    proposal = Proposal(store, topic_of(copy.id))
    proposal.require_agreement()
    if proposal.proposed.unit(copy.id).absent:
        raise KbError(f"There is no spec {copy.id}.", "The id must stay as it was. `kb spec new TITLE` starts a spec.")
    now = spec_in(store, proposal.proposed, copy.id)
    mine = copy.page.with_value(_BASE, None)
    base = _base_of(store, copy) or now.page
    changed = [name for name in differing_fields(base, mine) if mine.values.get(name) != now.page.values.get(name)]
    if clashes := [label(name) for name in changed if base.values.get(name) != now.page.values.get(name)]:
        raise KbError(
            f"Both {path} and the stored spec have changed: {', '.join(clashes)}. Nothing was stored.",
            f"Compare with `kb spec show {copy.id}`. To store the file as it is, delete its `{_BASE}` line.",
        )
    page = mine if base.values == now.page.values else now.page
    for name in changed:
        page = page.with_text(name, mine.texts.get(name), mine.values.get(name), list(mine.texts))
    parse_record(data := page.render())
    if data != now.page.render():
        message = Message("edit", f"Edit “{now.header.title}”", records=[copy.id])
        proposal.commit({now.file: store.objects.write(data)}, message)
    saved = spec_in(store, proposal.proposed, copy.id)
    # The copy goes on from here, so that it can be edited and saved again.
    if _BASE in copy.page.values:
        write_copy(store, saved, path)
    return saved, changed


def _base_of(store: Store, copy: Spec) -> Page | None:
    blob = copy.page.values.get(_BASE)
    if blob is None:
        return None
    if not (isinstance(blob, str) and re.fullmatch("[0-9a-f]{40}", blob) and store.objects.has(blob)):
        raise KbError(
            f"This clone does not have the version that {copy.file} was copied from.",
            f"To store the file as it is, delete its `{_BASE}` line.",
        )
    return Page.parse(store.shelf.read(blob), markdown=True)


def _is_stored(store: Store, spec: Spec, path: Path) -> bool:
    try:
        copy = read_spec_file(store, path)
        base, mine = _base_of(store, copy) or spec.page, copy.page.with_value(_BASE, None)
    except KbError:
        # It is no copy that kb can compare, so only an empty file may go.
        return not path.read_bytes().strip()
    return all(mine.values.get(name) == spec.page.values.get(name) for name in differing_fields(base, mine))
