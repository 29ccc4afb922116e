"""What a document's path suggests about it, before it is read."""

import re
from dataclasses import dataclass

from kb.sources.documents.languages import cue_pattern, has_cue, phrases
from kb.sources.documents.names import DECISION_SERIES, PROPOSAL_SERIES, SERIES, Name, name_of
from kb.sources.documents.paths import folder_of, identity, is_front_page, stem
from kb.sources.documents.words import fold, words

_FOREIGN_FOLDERS = {
    "it is someone else's code": "node modules, vendor, vendored, third party, thirdparty, 3rdparty, site packages",
    "it is test data or an example": "test, tests, testdata, test data, fixture, fixtures, snapshots, examples, samples",
    "it is a template": "template, templates, issue template, pull request template, issue templates, archetypes",
    "it is a blog post or a release note": "blog, blogs, posts, news, changelog, changelogs, releases, release notes",
    "it is instructions for a tool": "skills, prompts, commands",
}
_FOLDER_REASONS = {name: reason for reason, names in _FOREIGN_FOLDERS.items() for name in names.split(", ")}
_STOCK_FILES = re.compile(
    r"change ?log|changes|history|news|release notes|contributing|code of conduct|licen[cs]e|security|summary|toc"
    r"|skill|agents|claude|nav|sidebar"
)
_DECISIONS_ENDING = re.compile(rf"{cue_pattern('log').pattern}(?: (?:log|archive|docs))?$")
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
        return self.among_decisions or self.among_proposals or self.is_named_as_log or is_known_series(self.name.series)

    @property
    def is_named_as_log(self) -> bool:
        return self.name.number is None and names_decisions(self.name.subject)


def locate(path: str) -> Location:
    name = name_of(path)
    folders = [fold(folder) for folder in folder_of(identity(path)).split("/")]
    # A record may be filed one or two folders down, by topic or by status.
    near = folders[-3:]
    series = [folder.removesuffix("s") for folder in folders if folder.removesuffix("s") in SERIES]
    return Location(
        name=name,
        among_decisions=any(map(names_decisions, near)),
        among_proposals=any(_PROPOSALS_ENDING.search(folder) or folder == f"{name.series.lower()}s" for folder in near),
        is_front_page=is_front_page(path) and not name.is_serial,
        series=series[-1].upper() if series and series[-1] != "decision" else "",
        objection=_objection(path, name),
    )


def names_decisions(text: str) -> bool:
    """Whether a name such as "Architecture decision log" announces decisions."""
    folded = " ".join(word for word in words(text[:200]) if not word.isdigit())
    return len(folded.split()) <= 5 and _DECISIONS_ENDING.search(folded) is not None


def is_known_series(series: str) -> bool:
    return is_decision_series(series) or any(part in PROPOSAL_SERIES for part in words(series))


def is_decision_series(series: str) -> bool:
    return any(part in DECISION_SERIES for part in words(series))


def _objection(path: str, name: Name) -> str:
    filed = False
    for folder in map(fold, folder_of(path).split("/")):
        reason = _FOLDER_REASONS.get(folder, "")
        # Under a folder of decisions, `tests/` is a topic.
        if reason and (not filed or folder in phrases("template")):
            return f"{reason}, by its folder"
        if not filed and has_cue("meeting", folder):
            return "it is meeting notes, by its folder"
        filed = filed or names_decisions(folder) or folder in phrases("proposals")
    if _STOCK_FILES.fullmatch(fold(stem(path))) and not (filed and fold(stem(path)) == "security"):
        return "it is one of a project's standard files"
    return "it is a template, by its name" if _is_template_name(name) else ""


def _is_template_name(name: Name) -> bool:
    """`0012-email-template` is a decision about templates, but `0000-template` and `adr-template` are not."""
    subject = words(name.subject)
    if not phrases("template").intersection(subject):
        return False
    others = [word for word in subject if word not in phrases("template") and word not in phrases("itself")]
    return not others or not (name.number or name.date)
