"""Supersessions that only one side knows of, or that run in a circle."""

from collections.abc import Iterator, Mapping

from kb.check.verify.finding import Finding
from kb.check.verify.subjects import Subject, drift, was_edited
from kb.index.catalog import Catalog


def broken_successions(catalog: Catalog, subjects: Mapping[str, Subject]) -> Iterator[Finding]:
    earlier = {key: _predecessors(key, subjects) for key in subjects}
    circles = {tuple(sorted(other for other in earlier[key] if key in earlier[other])) for key in subjects} - {()}
    for circle in sorted(circles):
        members = [subjects[key] for key in circle]
        yield drift(
            "circular-supersession",
            members,
            "",
            f"Supersession runs in a circle through {' and '.join(one.name for one in members)}.",
            [one.quoting(f"supersedes: {', '.join(one.header.supersedes)}") for one in members],
            "Take the wrong link out of its document, or out of the record with `kb edit`.",
        )
    for key, old in subjects.items():
        if key not in earlier[key]:
            yield from _one_sided(catalog, old, subjects)


def _predecessors(key: str, subjects: Mapping[str, Subject]) -> set[str]:
    found: set[str] = set()
    frontier = [key]
    while frontier:
        news = (set(subjects[frontier.pop()].header.supersedes) & subjects.keys()) - found
        found |= news
        frontier += news
    return found


def _one_sided(catalog: Catalog, old: Subject, subjects: Mapping[str, Subject]) -> Iterator[Finding]:
    header = old.header
    status = old.quoting(f"Status: {header.status}")
    for new in (subjects[key] for key in header.superseded_by if key in subjects):
        claim = new.quoting(f"Status: {new.header.status}; supersedes {header.number or header.title}")
        if header.status == "superseded" and not header.replaced_by and new.header.status in ("rejected", "withdrawn"):
            message = f"{old.name} gives way to {new.name}, which was {new.header.status}, so neither holds."
            yield drift("one-sided-supersession", [old, new], "", message, [status, claim], "Correct either status.")
        # `kb supersede` changes only the successor, and means to.
        elif (
            header.status == "accepted"
            and new.header.id in header.replaced_by
            and old.entry
            and not old.entry.superseded_by
            and not was_edited(catalog, new.header.id, "supersedes")
        ):
            message = f"{new.name} supersedes {old.name}, whose document still says that it is accepted."
            hint = f"Mark {header.sources[0].path} as superseded, so that its readers know."
            yield drift("one-sided-supersession", [old, new], "", message, [claim, status], hint)
    named = old.entry.superseded_by if old.entry and not header.superseded_by else ()
    for reference in [one for one in named if one.number is not None and "://" not in one.target][:1]:
        if not any(other.entry and other.entry.number == reference.number for other in subjects.values()):
            message = f"{old.name} names a successor that no reviewed decision answers to."
            sides = [old.quoting(f"Superseded by {reference.text}")]
            yield drift("one-sided-supersession", [old], "", message, sides, "Add the successor, or mend the link.")
