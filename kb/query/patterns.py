"""The forms in which the team writes, from the reviewed patterns."""

from typing import Literal

from kb.base.errors import KbError, Unreadable
from kb.index.catalog import Catalog
from kb.records.ids import Known, NotFound, resolve
from kb.sources.documents.forms.form import Family, Form, Heading, Role
from kb.sources.documents.forms.pages import read_form
from kb.store.snapshot import Snapshot

__all__ = ["Form", "Heading", "Role", "pattern_for", "patterns_in"]

Purpose = Literal["design", "decision"]

_SUITED: dict[Purpose, tuple[Family, ...]] = {"design": ("design", "rfc"), "decision": ("adr", "rfc", "design")}


def pattern_for(catalog: Catalog, name: str | None = None, purpose: Purpose = "design") -> Form | None:
    """The one named by its id, folder or family. Without a name, the best suited that lies nearest the root."""
    forms = patterns_in(catalog.reviewed)
    if name is not None:
        return _named(forms, name)
    families = _SUITED[purpose]
    suited = [form for form in forms if form.family in families]
    return min(suited, key=lambda form: (bool(form.log), families.index(form.family)), default=None)


def patterns_in(snapshot: Snapshot) -> list[Form]:
    """Those nearest the root first. A broken one is an error, since it may be the very one that is wanted."""
    forms = []
    for unit in snapshot.units.values():
        if unit.record and unit.record.path.startswith("patterns/"):
            try:
                forms.append(read_form(snapshot.shelf.page(unit.record)))
            except Unreadable as error:
                raise KbError(f"{unit.record.path}:{error.line}: {error.message}", "Correct it and commit.") from error
    return sorted(forms, key=lambda form: (form.folder.count("/"), form.id))


def _named(forms: list[Form], name: str) -> Form:
    wanted, listed = name.strip().rstrip("/"), [f"{form.id}  {form.folder}" for form in forms]
    for matches in (
        [form for form in forms if wanted in (form.id, form.folder, form.log or None)],
        [form for form in forms if wanted.lower() == form.family or form.folder.endswith(f"/{wanted}")],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise KbError(f"{name!r} names {len(matches)} patterns. Say which:", *(form.id for form in matches))
    try:
        record_id = resolve(name, (Known(form.id) for form in forms), among="reviewed pattern")
    except NotFound as error:
        raise NotFound(error.message, *listed or ["`kb scan` proposes patterns for review."]) from error
    return next(form for form in forms if form.id == record_id)
