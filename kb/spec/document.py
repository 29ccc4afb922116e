"""A spec as it is stored: how it is found and read, and how a generated section gets into it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from kb.base.errors import KbError, Unreadable
from kb.base.limits import MAX_RECORD_BYTES, read_up_to
from kb.records.fields import hash_of, is_edited, label
from kb.records.ids import Known, NotFound, resolve
from kb.records.layout import Placer
from kb.records.page import BODY, Page, is_section
from kb.records.parsing import parse_record, write_yaml
from kb.records.types import Header, LedgerEntry, Origin, Problem
from kb.store.proposal import Proposal, proposals
from kb.store.snapshot import Snapshot
from kb.store.store import Store

KIND = "spec"
CONSTRAINTS = "## Constraints"
# How a section begins that no person has checked yet.
DRAFTED = "_Drafted by a model"
_CITATION = re.compile(r"\[kb:([^\[\]\s]+)\]")


@dataclass(frozen=True)
class Spec:
    header: Header
    page: Page
    # Its path on the branch, or the file that it was read from.
    file: str
    # Whether exactly this version is on the reviewed branch.
    is_approved: bool

    @property
    def id(self) -> str:
        return self.header.id

    @cached_property
    def text(self) -> str:
        """The whole file, with its header."""
        return self.page.render().decode(self.page.encoding)

    @cached_property
    def sections(self) -> dict[str, str]:
        """Each section's text by its heading line, as in "## Tasks", in order."""
        return {name: text or "" for name, text in self.page.values.items() if is_section(name) and name != BODY}


def topic_of(spec_id: str) -> str:
    return f"spec-{spec_id}"


def citation(record_id: str) -> str:
    return f"[kb:{record_id}]"


def cited_in(text: str) -> list[str]:
    """What `[kb:ID]` and `[kb:ID](…)` name, each once and in order."""
    return list(dict.fromkeys(_CITATION.findall(text)))


def open_spec(store: Store, name: str) -> Spec:
    """By id, prefix or path on the branch: the pending version, if there is one. A file on disk is read as it is."""
    if name.endswith(".md") and Path(name).is_file():
        return read_spec_file(store, Path(name))
    homes = _homes(store)
    by_path = (key for key, home in homes.items() if (file := home.unit(key).record) and file.path == name)
    try:
        spec_id = next(by_path, None) or resolve(name, map(Known, homes), among=KIND)
    except NotFound as error:
        raise NotFound(error.message, *error.hints, "`kb spec list` shows the specs.") from error
    return spec_in(store, homes[spec_id], spec_id)


def approved_spec(store: Store, spec_id: str) -> Spec | None:
    """The reviewed version, whatever is pending."""
    reviewed = store.snapshot(store.reviewed)
    return spec_in(store, reviewed, spec_id) if reviewed.unit(spec_id).record else None


def all_specs(store: Store) -> list[Spec]:
    """The readable ones, each in its newest version."""
    return [spec_in(store, home, key) for key, home in sorted(_homes(store).items()) if key not in home.broken]


def broken_specs(store: Store) -> list[Problem]:
    return [problem for key, home in sorted(_homes(store).items()) for problem in home.broken.get(key, ())]


def read_spec_file(store: Store, path: Path) -> Spec:
    try:
        data = read_up_to(path, MAX_RECORD_BYTES)
        header = parse_record(data).header
    except OSError as error:
        raise KbError(f"Cannot read {path}: {error.strerror}.") from error
    except Unreadable as error:
        raise KbError(f"{path}:{error.line}: {error.message}") from error
    if header.kind != KIND:
        raise KbError(f"{path} is not a spec: its kind is `{header.kind}`.")
    page, approved = Page.parse(data, markdown=True), approved_spec(store, header.id)
    return Spec(header, page, str(path), approved is not None and approved.page.values == page.values)


def spec_in(store: Store, snapshot: Snapshot, spec_id: str) -> Spec:
    snapshot.require_readable(spec_id)
    file = snapshot.unit(spec_id).record
    if file is None:
        raise KbError(f"The spec {spec_id} was dismissed or deleted.", f"`kb restore {spec_id}` brings it back.")
    is_approved = store.snapshot(store.reviewed).unit(spec_id).record == file
    return Spec(snapshot.records[spec_id].header, store.shelf.page(file), file.path, is_approved)


def store_section(store: Store, spec_id: str, heading: str, text: str, *, force: bool = False) -> bool:
    """Proposes a generated section. Call it inside `Writer.run`.

    Returns False, and changes nothing, if a person has edited that section. `force` writes over their edit.
    """
    proposal = Proposal(store, topic_of(spec_id))
    proposal.require_agreement()
    state, text = proposal.proposed, text.strip()
    spec, unit = spec_in(store, state, spec_id), state.unit(spec_id)
    entry = state.entries.get(spec_id) or LedgerEntry(
        id=spec_id, kind="spec", title=spec.header.title, producer=proposal.topic, source=Origin(path="."), fields={}
    )
    if not force and is_edited(spec.page, heading, entry.fields) and spec.sections.get(heading) != text:
        return False
    hashes = {name: digest for name, digest in (entry.fields | {label(heading): hash_of(text)}).items() if digest}
    entry_path = unit.entry.path if unit.entry else Placer(state.files).entry_path(spec_id)
    files = {
        spec.file: spec.page.with_value(heading, text or None).render(),
        entry_path: write_yaml(replace(entry, fields=hashes)),
    }
    proposal.amend({path: store.objects.write(data) for path, data in files.items()})
    proposal.save()
    return True


def _homes(store: Store) -> dict[str, Snapshot]:
    """For each spec, the snapshot with its newest version."""
    reviewed = store.snapshot(store.require_tip())
    homes: dict[str, Snapshot] = {}
    for snapshot in [reviewed, *(proposal.proposed for proposal in proposals(store))]:
        for key, unit in snapshot.units.items():
            is_spec = unit.record and (snapshot.kind(key) == KIND or unit.record.path.startswith("specs/"))
            if is_spec and (snapshot is reviewed or unit != reviewed.unit(key)):
                homes[key] = snapshot
    return homes
