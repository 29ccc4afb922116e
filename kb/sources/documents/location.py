"""What a document's path suggests about it, before it is read."""

import re
from dataclasses import dataclass

from kb.sources.documents.languages import cue_pattern, has_cue, phrases
from kb.sources.documents.names import DECISION_SERIES, PROPOSAL_SERIES, SERIES, Name, name_of
from kb.sources.documents.paths import folder_of, is_front_page, shelf, stem
from kb.sources.documents.words import fold, words

# Every doubt of this kind opens so, which is how the templates are found again.
A_TEMPLATE = "it is a template"

_FOREIGN_FOLDERS = {
    r"node modules|vendor(?:ed)?|(?:third|3rd) ?party|site packages": "it is someone else's code",
    r"(?:.* )?(?:tests|fixtures?|testdata|snapshots)|test(?: .*)?|examples|samples": "it is test data or an example",
    r"(?:.* )?templates|(?:issue |pull request )?template|archetypes": A_TEMPLATE,
    r"blogs?|posts|news|changelogs?|releases|release notes": "it is a blog post or a release note",
    r"versioned docs|i18n": "it is a copy of another page",
    r"skills|prompts": "it is instructions for a tool",
}
_STOCK_FILES = re.compile(
    r"change ?log|changes|history|news|release notes|contributing|code of conduct|licen[cs]e|security|summary|toc"
    r"|skill|agents|claude|nav|sidebar"
)
_DESIGN = re.compile(r"\b(?:designs?|architecture|rfcs?|proposals?|specs?|internals|rationale|trade ?offs)\b")
_OUTDATED = re.compile(r"\b(?:archived?|obsolete|deprecated|superseded|old|done)\b")
_RECORDS_ENDING = re.compile(r"\b(?:adrs?|decision records?)$")
_PROPOSALS_ENDING = re.compile(rf"{cue_pattern('proposals').pattern}$")


@dataclass(frozen=True)
class Location:
    name: Name
    among_decisions: bool
    among_proposals: bool
    is_front_page: bool
    # The series that its folder is named after, as `rfcs/` is.
    series: str
    # Why no file here is one of the team's records.
    objection: str

    @property
    def is_suggestive(self) -> bool:
        is_filed = self.among_decisions or self.among_proposals
        return is_filed or mentions_decisions(self.name.subject) or is_known_series(self.name.series)

    @property
    def is_named_as_log(self) -> bool:
        # Among records, `0001-architecture-decisions` is one of them. Elsewhere it is a manual's chapter.
        return names_decisions(self.name.subject) and not (self.name.number is not None and self.among_decisions)

    @property
    def may_be_log(self) -> bool:
        """A numbered file is one decision, however many parts that has."""
        return not self.name.is_serial or self.is_named_as_log


def locate(path: str) -> Location:
    name = name_of(path)
    folders = [fold(folder) for folder in shelf(path).split("/")]
    # A record may be filed one or two folders down, by topic or by status.
    near = [] if _is_attachment(path, name) else folders[-3:]
    named_as_proposal = not name.is_serial and _PROPOSALS_ENDING.search(fold(name.subject)) is not None
    series = [folder.removesuffix("s") for folder in folders if folder.removesuffix("s") in SERIES]
    return Location(
        name=name,
        among_decisions=any(map(names_decisions, near)),
        among_proposals=named_as_proposal
        or any(_PROPOSALS_ENDING.search(folder) or folder == f"{name.series.lower()}s" for folder in near),
        is_front_page=is_front_page(path) and not name.is_serial,
        series=series[-1].upper() if series and series[-1] != "decision" else "",
        objection=_objection(path, name),
    )


def names_decisions(text: str) -> bool:
    """Whether a name is that of a collection: "Architecture decision log" is, and "Making decisions" is not."""
    folded = " ".join(word for word in words(text[:200]) if not word.isdigit())
    rest, count = cue_pattern("log").subn("", folded)
    if count and len(rest.split()) <= 2 and _RECORDS_ENDING.search(folded):
        return True
    return count > 0 and phrases("qualifier").issuperset(rest.split())


def names_design(text: str) -> bool:
    return _DESIGN.search(fold(text)) is not None


def names_collection(folder_name: str) -> bool:
    """Whether a folder is named for the decisions, proposals or designs in it."""
    return (
        names_decisions(folder_name) or names_design(folder_name) or bool(_PROPOSALS_ENDING.search(fold(folder_name)))
    )


def may_be_design(path: str) -> bool:
    return not (locate(path).objection or _OUTDATED.search(fold(folder_of(path))))


def mentions_decisions(text: str) -> bool:
    """Whether a short name, or the part of a title on one side of a dash, has a word for decisions in it."""
    return any(len(words(part)) <= 5 and has_cue("log", part) for part in re.split(r"[:(]|\s[-–—|]\s", text))


def names_template(text: str) -> bool:
    """Whether a name says only that it is a template, as "Decision record template" does."""
    found = set(words(text))
    return bool(found & phrases("template")) and found <= phrases("template") | phrases("itself") | phrases("qualifier")


def is_known_series(series: str) -> bool:
    return is_decision_series(series) or any(part in PROPOSAL_SERIES for part in words(series))


def is_decision_series(series: str) -> bool:
    return any(part in DECISION_SERIES for part in words(series))


def _is_attachment(path: str, name: Name) -> bool:
    """Whether the file lies in one record's own folder, as `0005-storage/01-benchmarks.md` does."""
    owner = re.match(r"\D{0,8}(\d{3,})[-_][^\W\d]", shelf(path).rpartition("/")[2])
    return owner is not None and int(owner[1]) != name.number


def _objection(path: str, name: Name) -> str:
    filed = False
    for folder in map(fold, folder_of(path).split("/")):
        reason = next((text for names, text in _FOREIGN_FOLDERS.items() if re.fullmatch(names, folder)), "")
        # Under a folder of decisions, `tests/` is a topic.
        if reason and (not filed or folder.removesuffix("s") in phrases("template")):
            return f"{reason}, by its folder"
        if not filed and has_cue("meeting", folder):
            return "it is meeting notes, by its folder"
        filed = filed or names_decisions(folder) or folder in phrases("proposals")
    if _STOCK_FILES.fullmatch(fold(stem(path))) and not (filed and fold(stem(path)) == "security"):
        return "it is one of a project's standard files"
    return f"{A_TEMPLATE}, by its name" if _is_template_name(name) else ""


def _is_template_name(name: Name) -> bool:
    """`0012-email-template` is a decision about templates, but `0000-template` and `short-template` are not."""
    subject = words(name.subject)
    at_either_end = not phrases("template").isdisjoint(subject[:1] + subject[-1:])
    return names_template(name.subject) or (at_either_end and not (name.number or name.date))
