"""Has a model word each project's highlights, and keeps only those that its evidence bears out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from kb.agents.agent import fenced
from kb.agents.prompts.portfolio import PROFILE_WRITER, Highlight
from kb.agents.runtime import Runtime
from kb.base.markdown import plain
from kb.base.progress import Progress
from kb.base.text import clipped, counted
from kb.portfolio.digest import Item
from kb.portfolio.marked_lines import key_for
from kb.portfolio.mentions import named_in
from kb.portfolio.statements import citing, most_telling

BY_A_MODEL = "*Worded by a model.*"
_MOST_HIGHLIGHTS = 3
_MOST_ITEMS = 40
_ITEM_LETTERS = 300
_HIGHLIGHT_LETTERS = 400
_A_PERSON = re.compile(
    r"\bI\b|\b(?i:my|we|our|you|your|he|she|his|her|(?:the|its) (?:user|author|developer|engineer|owner|lead))\b"
)
_NUMBER = re.compile(r"\d+")


@dataclass
class Wording:
    # For each project that was answered, its lines by key.
    lines: dict[str, dict[str, str]] = field(default_factory=dict)
    dropped: int = 0
    failures: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        left_out = f"Left out {counted(self.dropped, 'statement')} of the model's that the evidence does not bear out."
        return [*self.failures, left_out] if self.dropped else self.failures


def word_highlights(runtime: Runtime, projects: Mapping[str, list[Item]], progress: Progress) -> Wording:
    room = runtime.input_letters(PROFILE_WRITER) // (_ITEM_LETTERS + 100)
    shown = {name: most_telling(items)[: min(_MOST_ITEMS, max(room, 1))] for name, items in projects.items()}
    shown = {name: items for name, items in shown.items() if items}
    texts = [fenced("evidence", "\n".join(f"[{one.id}] {_told(one)}" for one in items)) for items in shown.values()]
    result = Wording()
    for name, outcome in zip(shown, runtime.run_all(PROFILE_WRITER, texts, progress, "Wording"), strict=True):
        if outcome.fault:
            result.failures.append(f"The model failed on {name}: {outcome.fault}")
        for output in outcome.outputs:
            checked = [line for highlight in output.highlights if (line := _checked(highlight, shown[name]))]
            result.dropped += len(output.highlights) - len(checked)
            result.lines[name] = dict(zip(model_keys(name), dict.fromkeys(checked), strict=False))
    return result


def model_keys(project: str) -> list[str]:
    return [key_for(project, "model", number) for number in range(_MOST_HIGHLIGHTS)]


def _checked(highlight: Highlight, shown: list[Item]) -> str | None:
    by_id, text = {item.id: item for item in shown}, " ".join(highlight.text.split()).removesuffix(".")
    ids = list(dict.fromkeys(cited.strip("[] ") for cited in highlight.evidence))
    if not ids or not by_id.keys() >= set(ids) or len(text) > _HIGHLIGHT_LETTERS:
        return None
    evidence = " ".join(_told(by_id[cited]) for cited in ids)
    is_of_the_project = text.startswith("The project") and not _A_PERSON.search(text)
    has_no_more = named_in(text).keys() <= named_in(evidence).keys()
    if is_of_the_project and has_no_more and set(_NUMBER.findall(text)) <= set(_NUMBER.findall(evidence)):
        return f"- {plain(text)} {citing(by_id[cited] for cited in ids)}. {BY_A_MODEL}"
    return None


def _told(item: Item) -> str:
    shows = f" It shows {', '.join(sign.name for sign in item.signs)}." if item.signs else ""
    return clipped(f"{item.kind}: {item.title}.{shows} {item.text}", _ITEM_LETTERS)
