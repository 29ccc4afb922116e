"""Turns the records of the reviewed knowledge into rules."""

import contextlib
import re
from collections.abc import Iterable, Iterator

from kb.base.bullets import without_bullets
from kb.base.errors import KbError, Unreadable
from kb.base.patterns import as_expression
from kb.base.text import clipped
from kb.check.rules import Reach, Rule, Rulebook, Ruling
from kb.records import layout
from kb.records.fields import WHY
from kb.records.page import BODY, Page
from kb.records.rules import Ban, Written, bans_in, faults_in
from kb.records.summary import NEVER_ADOPTED
from kb.records.types import Header
from kb.sources.inventory.dependencies import MANIFEST_NAMES
from kb.sources.ownership import is_foreign
from kb.store.last_readable import last_readable_headers
from kb.store.snapshot import Snapshot
from kb.store.store import Store

_REASON_LETTERS = 300
_EVERYWHERE = Reach("", "", ("",), ())


def compile_rulebook(store: Store) -> Rulebook:
    snapshot = store.snapshot(store.reviewed)
    idle = reasons_to_be_idle(snapshot, last_readable_headers(store, snapshot, store.reviewed))
    rules = [rule for key in sorted(snapshot.records) if key not in idle for rule in rules_of(snapshot, key)]
    problems = [f"the rules in {one}" for one in snapshot.problems if _may_hold_rules(snapshot, one.file)]
    mark = None
    # A broken mark must not turn the rules off. Without it, documents are compared with HEAD.
    with contextlib.suppress(KbError):
        mark = snapshot.mark(layout.DECISIONS)
    own = (node for node in snapshot.nodes.values() if node.kind == "service" and node.repo is None)
    services = [(node.folder, (node.name, *node.aliases)) for node in own if node.folder]
    return Rulebook(rules, problems, mark.commit if mark else None, MANIFEST_NAMES, services)


def reasons_to_be_idle(snapshot: Snapshot, broken: Iterable[Header] = ()) -> dict[str, str]:
    """By id, why a decision's rules are not in force."""
    headers = [record.header for record in snapshot.records.values()]
    reasons = {header.id: f"its status is {header.status}" for header in headers if header.status != "accepted"}
    for successor in (*headers, *broken):
        if successor.status not in NEVER_ADOPTED:
            reasons |= dict.fromkeys(set(successor.supersedes) - {successor.id}, f"{successor.id} replaced it")
    return reasons


def rules_of(snapshot: Snapshot, record_id: str) -> list[Rule]:
    header, file = snapshot.records[record_id].header, snapshot.unit(record_id).record
    if not header.rules or file is None:
        return []
    page = snapshot.shelf.page(file)
    return list(compile_rules(header, page, file.path, page.values["rules"]))


def compile_rules(header: Header, page: Page, file: str, written: Iterable[Written]) -> Iterator[Rule]:
    source = header.sources[0] if header.sources else None
    place = (source.path, source.anchor) if source and source.is_file else (None, "")
    ruling = Ruling(header.id, header.title, header.number, _reason(page), file, *place)
    for rule in written:
        fault, hint = "; ".join(faults_in(rule, header.applies_to)), " ".join((rule.get("hint") or "").split())
        for ban in bans_in(rule, header.applies_to) or [Ban("", "", (), ())]:
            reach = _EVERYWHERE if fault else _reach(ban)
            yield Rule(ruling, ban.kind, ban.target, hint, ban.applies_to, ban.exceptions, reach, fault)


def _reason(page: Page) -> str:
    return clipped(without_bullets(page.values.get(WHY) or page.values.get(BODY) or ""), _REASON_LETTERS)


def _reach(ban: Ban) -> Reach:
    prefixes = set(map(_prefix, ban.applies_to)) or {""}
    outermost = (one for one in prefixes if not any(one != other and one.startswith(other) for other in prefixes))
    steps = (step for pattern in ban.applies_to for step in pattern.split("/"))
    foreign = tuple(f"/{step}/" for step in steps if is_foreign(f"{step}/"))
    return Reach(as_expression(ban.applies_to), as_expression(ban.exceptions), tuple(sorted(outermost)), foreign)


def _prefix(pattern: str) -> str:
    """As in a .gitignore file, a pattern with no slash before its end matches at any depth."""
    pattern = pattern.removeprefix("./").rstrip()
    return re.split(r"[*?[\\]", pattern.lstrip("/"))[0] if "/" in pattern.rstrip("/") else ""


def _may_hold_rules(snapshot: Snapshot, path: str) -> bool:
    if not layout.is_page(path) or path not in snapshot.files:
        return False
    try:
        return b"forbid" in snapshot.shelf.read(snapshot.files[path]).replace(b"\0", b"")
    except Unreadable:
        return True
