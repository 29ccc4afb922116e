"""The pass that learns the form of each family of documents."""

from kb.pipeline.derived import Derived, derive, keyed_entries
from kb.pipeline.passes import Pass, Result, Task
from kb.pipeline.patterns.study import VERSION, study
from kb.records.fields import hashes_of
from kb.records.types import LedgerEntry
from kb.sources.documents.forms.form import Form
from kb.sources.documents.forms.pages import TERMS, as_fields

TOPIC = "patterns"


def _run(task: Task) -> Result:
    proposal = task.proposal
    found = study(proposal.store, task.files, task.progress)
    reviewed = keyed_entries(proposal.reviewed, TOPIC)
    known = reviewed.keys() | keyed_entries(proposal.proposed, TOPIC).keys()
    # What an unreadable document would say is unknown, so its family's page stays as it is.
    frozen = {key for key in known if (lesson := found.get(_root_in(key))) and lesson.unreadable}
    wanted = [
        _page(key, form, reviewed.get(key))
        for lesson in found.values()
        for key, form in lesson.forms.items()
        if key not in frozen
    ]
    changes = derive(proposal, wanted, lambda entry: entry.source.anchor not in frozen)
    return Result(changes, unreadable=[problem for lesson in found.values() for problem in lesson.unreadable])


def _root_in(key: str) -> str:
    return key.rpartition("|")[0]


def _page(key: str, form: Form, reviewed: LedgerEntry | None) -> Derived:
    """New terms alone are not worth a review, so they wait for a change in the form."""
    fields = as_fields(form)
    is_as_reviewed = reviewed and _but_terms(reviewed.fields) == _but_terms(hashes_of(fields))
    return Derived(key, "pattern", fields, settled=(TERMS,) if is_as_reviewed else ())


def _but_terms(hashes: dict[str, str]) -> dict[str, str]:
    return {name: digest for name, digest in hashes.items() if name not in ("id", "kind", TERMS)}


PATTERNS = Pass(TOPIC, VERSION, _run)
