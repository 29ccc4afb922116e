"""The title and the description of a proposal's pull request, written for its reviewer."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kb.base.markdown import code, plain
from kb.base.text import counted
from kb.check.verify.agreement import findings_on
from kb.check.verify.finding import Finding
from kb.records import layout
from kb.records.summary import NEVER_ADOPTED
from kb.records.types import Header
from kb.records.vocabulary import KINDS
from kb.review.items import Item, Items
from kb.review.offer import Offer
from kb.review.picture import picture
from kb.store.changes import Action, Change, tally

TITLE_START = "Review kb's "

_MOST_IN_A_SECTION = 250
_HEADINGS: dict[Action, str] = {
    "new": "New",
    "changed": "Changed",
    "removed": "Removed, because the source is gone",
    "dismissed": "Dismissed",
    "restored": "Restored",
    "noted": "Noted in the ledger only",
}
_DOUBTS = {"duplicate": "Likely duplicates", "low-confidence": "Low confidence"}
_HOW_TO_REVIEW = f"""\
- **To correct a record**, edit its file on this branch. Later scans keep your edit.
- **To dismiss one for good**, delete its file. Leave its entry in `{layout.LEDGER}/`, which is how kb remembers.
- **To put it off**, close this without merging. It comes back only when the proposal changes."""


class _Section(NamedTuple):
    heading: str
    items: list[Item]
    total: int


def title_of(offer: Offer) -> str:
    """It holds no stored text, since a title cannot be escaped."""
    summary = [tally(offer.changes), counted(len(offer.other_files), "other file") if offer.other_files else ""]
    topic = re.sub(r"[^\w-]+", " ", offer.topic)[:40]
    return f"{TITLE_START}{topic}: {', '.join(filter(None, summary))}"


def description_of(offer: Offer, limit: int) -> str:
    """Within `limit` bytes where the instructions alone are. The details go first, then the ends of the long lists."""
    items = Items(offer)
    opening, drawing = _opening(offer), picture(offer)
    findings = findings_on(offer.store, offer.after, offer.changes)
    attention, sections = _attention(offer, items, findings), list(_sections(offer, items, findings))

    def text(most: int, *, detailed: bool, drawn: bool = True) -> str:
        urgent, *others = (_render(section, most, detailed=detailed) for section in (attention, *sections))
        return "\n\n".join(filter(None, [opening, urgent, drawing * drawn, *others]))

    if _size(whole := text(_MOST_IN_A_SECTION, detailed=True)) <= limit:
        return whole
    drawn = _size(drawing) < limit // 4
    sizes = range(1, _MOST_IN_A_SECTION + 1)
    most = bisect_right(sizes, limit, key=lambda most: _size(text(most, detailed=False, drawn=drawn)))
    return text(most, detailed=False, drawn=drawn)


def _opening(offer: Offer) -> str:
    commit = offer.proposal.code_commit
    found = f" kb found it at commit {commit[:12]}." if commit else ""
    branch = code(offer.store.names.branch)
    how = _HOW_TO_REVIEW
    if any(change.id in change.proposed.nodes for change in offer.changes):
        how += "\n- **To refuse one edge**, delete it from its file."
    return f"Merging this approves what is below, and puts it on {branch}.{found}\n\n{how}"


def _sections(offer: Offer, items: Items, findings: list[Finding]) -> Iterator[_Section]:
    by_action = defaultdict(list)
    for change in sorted(offer.changes, key=lambda change: (*KINDS, change.kind).index(change.kind)):
        by_action[change.action].append(change)
    for kind, heading in _DOUBTS.items():
        yield _section(heading, [_finding(finding, items) for finding in findings if finding.kind == kind])
    yield _section("Superseded", list(_supersessions(offer, items)))
    for action, heading in _HEADINGS.items():
        changes = by_action[action]
        yield _Section(heading, [items.of(change) for change in changes[:_MOST_IN_A_SECTION]], len(changes))
    files = [
        items.link(code(path), offer.branch, path) if path in offer.after.files else f"{code(path)} is deleted"
        for path in offer.other_files
    ]
    yield _section("Other files", files)


def _supersessions(offer: Offer, items: Items) -> Iterator[str]:
    for change, replaced in _new_successions(offer):
        successor = change.proposed.records[change.id].header
        verb = "is replaced by" if _is_adopted(successor) else f"is not replaced by the {successor.status}"
        yield f"{items.name(replaced)} {verb} {items.name(change.id)} · {items.source(change)}"


def _attention(offer: Offer, items: Items, findings: list[Finding]) -> _Section:
    lines = [f"kb cannot read {plain(str(problem))}" for problem in offer.after.problems]
    for change in offer.changes:
        if overruled := change.overruled:
            lines.append(
                f"{items.name(change.id)}: the source changed {plain(', '.join(overruled))}, "
                f"but a person's edit stands · {items.source(change)}"
            )
    successors = defaultdict(list)
    for record_id, record in offer.after.records.items():
        for replaced in record.header.supersedes if _is_adopted(record.header) else ():
            successors[replaced].append(record_id)
    for replaced in dict.fromkeys(replaced for _, replaced in _new_successions(offer)):
        if len(rivals := successors[replaced]) > 1:
            lines.append(f"{items.name(replaced)} has several successors: {', '.join(map(items.name, rivals))}")
    return _section("In conflict", [*lines, *(_finding(one, items) for one in findings if one.kind == "conflict")])


def _finding(finding: Finding, items: Items) -> str:
    """A hint holds only kb's own words and ids, so its commands can stay as code."""
    return f"{plain(finding.message)} {finding.hint} · {', '.join(map(items.name, finding.records))}"


def _new_successions(offer: Offer) -> Iterator[tuple[Change, str]]:
    """Each change that makes its record a successor, or an adopted one, with the id that it follows."""
    for change in offer.changes:
        old, new = offer.before.records.get(change.id), offer.after.records.get(change.id)
        if new:
            stood = old.header.supersedes if old and _is_adopted(old.header) == _is_adopted(new.header) else ()
            yield from ((change, replaced) for replaced in new.header.supersedes if replaced not in stood)


def _is_adopted(header: Header) -> bool:
    return header.status not in NEVER_ADOPTED


def _section(heading: str, lines: list[str]) -> _Section:
    return _Section(heading, [Item(line) for line in lines], len(lines))


def _render(section: _Section, most: int, *, detailed: bool) -> str:
    if not section.total:
        return ""
    lines = [f"### {section.heading} ({section.total:,})", ""]
    for item in section.items[:most]:
        lines += [f"- {item.line}", *(f"  - {detail}" for detail in item.details if detailed)]
    if section.total > most:
        lines.append(f"- and {section.total - most:,} more, which the changed files and `kb review --list` show")
    return "\n".join(lines)


def _size(text: str) -> int:
    return len(text.encode())
