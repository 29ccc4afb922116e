"""The profile's lines, as far as they follow from the evidence alone. They speak of projects, never of people."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from kb.base.markdown import code, plain
from kb.base.text import clipped, counted
from kb.portfolio.digest import Item
from kb.portfolio.marked_lines import key_for
from kb.portfolio.skills import Skill

_PREFACE = "This is what the projects' reviewed records show. It does not say who did the work."
_NO_INDUSTRY = "No reviewed record names an industry. `kb enrich`, in a project, proposes one."
_SKILL_LABELS = {"area": "Areas", "language": "Languages", "technology": "Technologies"}
_MOST_SKILLS = 12
_MOST_NAMED = 6
_MOST_CITED = 3
_TITLE_LETTERS = 120


def profile_lines(
    projects: Mapping[str, list[Item]], skills: Sequence[Skill], worded: Mapping[str, Mapping[str, str]]
) -> dict[str, str]:
    """By key, in order. `worded` has a model's lines for each project."""
    lines = {key_for("title"): "# Profile", key_for("preface"): _PREFACE, key_for("highlights"): "## Highlights"}
    for name, items in projects.items():
        if highlights := {**worded.get(name, {}), **_highlights(name, items)}:
            lines |= {key_for(name, "heading"): f"### {plain(name)}", **highlights}
    lines[key_for("industries")] = "## Industries"
    lines |= _industries(item for items in projects.values() for item in items) or {
        key_for("none"): f"- {_NO_INDUSTRY}"
    }
    lines |= {key_for("skills"): "## Skills"} if skills else {}
    for kind, label in _SKILL_LABELS.items():
        if best := [skill for skill in skills if skill.kind == kind][:_MOST_SKILLS]:
            named = (f"{plain(skill.name)} ({counted(skill.project_count, 'project')})" for skill in best)
            lines[key_for("skills", kind)] = f"- {label}: {', '.join(named)}."
    return lines


def citing(items: Iterable[Item]) -> str:
    return f"({', '.join(code(item.reference) for item in items)})"


def most_telling(items: Iterable[Item]) -> list[Item]:
    """Those that show the most technologies come first."""
    return sorted((item for item in items if item.is_settled), key=lambda item: (-len(item.signs), item.id))


def _highlights(project: str, items: list[Item]) -> dict[str, str]:
    lines, items = {}, most_telling(items)
    if parts := [item for item in items if item.is_part and item.kind != "package"]:
        counts = Counter("table" if item.kind == "entity" else item.kind for item in parts)
        sizes = ", ".join(counted(count, kind) for kind, count in sorted(counts.items()))
        lines["system"] = f"Its system has {sizes} {citing(parts[:_MOST_CITED])}."
    in_code = [item for item in items if item.is_part or item.kind == "profile"]
    for kind, opening in (("language", "Its languages include"), ("technology", "Its code uses")):
        counts = Counter(sign.name for item in in_code for sign in item.signs if sign.kind == kind)
        if names := sorted(counts, key=lambda name: (-counts[name], name))[:_MOST_NAMED]:
            shown = (next(item for item in in_code if name in [one.name for one in item.signs]) for name in names)
            lines[kind] = f"{opening} {plain(', '.join(names))} {citing(dict.fromkeys(shown))}."
    for kind, opening in (("decision", "It has {} on record"), ("concept", "Its records form {}")):
        if found := [item for item in items if item.kind == kind]:
            examples = "; ".join(_quoted(item) for item in found[:_MOST_CITED])
            lines[kind] = f"{opening.format(counted(len(found), kind))}, such as {examples}."
    return {key_for(project, name): f"- {line}" for name, line in lines.items()}


def _industries(items: Iterable[Item]) -> dict[str, str]:
    found = defaultdict(list)
    for item in items:
        if item.kind == "industry":
            found[item.title.casefold()].append(item)
    return {
        key_for("industry", name): f"- {plain(same[0].title)}{_doubt(same)} {citing(same)}."
        for name, same in sorted(found.items())
    }


def _quoted(item: Item) -> str:
    return f"“{plain(clipped(item.title, _TITLE_LETTERS))}”{_doubt([item])} {citing([item])}"


def _doubt(items: list[Item]) -> str:
    return ", unverified" if all(item.unverified for item in items) else ""
