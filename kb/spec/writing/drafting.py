"""What a model is sent about a feature, and what is kept of its answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.agents.agent import fenced
from kb.agents.prompts.specs import SPEC_WRITER
from kb.agents.runtime import Runtime
from kb.agents.schema import system_prompt
from kb.base.errors import KbError
from kb.base.markdown import code
from kb.base.privacy import Redactor
from kb.base.text import printable, unix_lines
from kb.query.briefing.tokens import estimate
from kb.records.tasks import TASKS
from kb.spec.document import CONSTRAINTS, DRAFTED, citation, cited_in
from kb.spec.writing import architecture
from kb.spec.writing.decided import cited, described, options_in
from kb.spec.writing.outline import Section
from kb.spec.writing.paths import drawn
from kb.spec.writing.survey import REQUIREMENTS, Survey

DEFAULT_TOKENS = 8000
_CODE = re.compile(r"(?ms)(^```[^\n`]*\n.*?^```[ \t]*$|`[^`\n]+`)")
_CITATION_LINK = re.compile(r"(\[kb:[^\[\]\s]+\])\([^()]*\)")


class Prompt(NamedTuple):
    instructions: str
    text: str
    # The sections that it asks for.
    headings: list[str]
    # What did not fit.
    left_out: list[str]

    @property
    def tokens(self) -> int:
        return estimate(self.instructions + self.text)


def prompt_for(survey: Survey, sections: list[Section], tokens: int, runtime: Runtime | None) -> Prompt:
    """The task and the constraints always go. The rest goes in order of worth, as far as it fits."""
    earlier = survey.earlier
    # One that a person deleted is no more wanted than one that they wrote.
    asked = [one for one in sections if one.is_open and one.heading not in survey.edited]
    written = {name: text for name, text in (earlier.sections if earlier else {}).items() if name in survey.edited}
    purpose = "Describe, as it stands" if survey.request.existing else "Design"
    needed = {
        "feature": f"{purpose}: {survey.request.title}",
        "constraints": written.pop(CONSTRAINTS, ""),
        "sections to write": "\n\n".join(f"{one.heading}\n{one.text}" for one in asked),
    }
    redactor, instructions = Redactor(), system_prompt(SPEC_WRITER)
    letters = runtime.input_letters(SPEC_WRITER) if runtime else None
    parts, left_out = {label: [redactor.redact(text)] for label, text in needed.items() if text}, []

    def text_of(parts: dict[str, list[str]]) -> str:
        return "\n\n".join(fenced(label, "\n\n".join(texts)) for label, texts in parts.items())

    if (least := estimate(instructions + text_of(parts))) > tokens:
        raise KbError(f"The task and its constraints alone take about {least:,} tokens.", "Raise --max-tokens.")
    for label, name, text in _known(survey, written):
        grown = parts | {label: [*parts.get(label, ()), redactor.redact(text)]}
        whole = text_of(grown)
        if estimate(instructions + whole) <= tokens and (letters is None or len(whole) <= letters):
            parts = grown
        else:
            left_out.append(name)
    return Prompt(instructions, text_of(parts), [one.heading for one in asked], list(dict.fromkeys(left_out)))


def draft(survey: Survey, prompt: Prompt, runtime: Runtime) -> dict[str, str]:
    """By heading. Whatever is missing is explained in the survey's notes."""
    if not prompt.headings:
        return {}
    outcome = runtime.run(SPEC_WRITER, prompt.text)
    if prompt.left_out:
        survey.notes.append(f"Left out for the token budget: {'; '.join(prompt.left_out)}.")
    if outcome.failure:
        if outcome.failure.kind != "not-run":
            survey.notes.append(
                f"The model drafted nothing, so the open sections are as before. {outcome.failure.message}"
            )
        return {}
    answers = {one.heading.strip("# ").casefold(): one.text.strip() for one in outcome.outputs[0].sections}
    drafts = {}
    for heading in prompt.headings:
        text = answers.get(heading.strip("# ").casefold(), "")
        if unsound := unsound_citations(survey, text):
            survey.notes.append(f"The draft of “{heading[3:]}” was dropped: no current record is {', '.join(unsound)}.")
        elif not text:
            survey.notes.append(f"The model gave no draft of “{heading[3:]}”.")
        else:
            text = _tamed(text)
            for header in filter(None, map(survey.citable.header, cited_in(text))):
                text = text.replace(citation(header.id), cited(header))
            drafts[heading] = f"{DRAFTED}, {code(outcome.model)}. Check it, and then delete this line._\n\n{text}"
    return drafts


def unsound_citations(survey: Survey, text: str) -> list[str]:
    return [key for key in cited_in(text) if not survey.citable.binds(key)]


def _known(survey: Survey, written: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Each with its label and a name. What no longer holds is never sent."""
    requirements = re.split(r"\n\s*\n", survey.request.prd) if survey.request.prd else []
    yield from (("requirements", "part of the requirements", text) for text in requirements[:5])
    for one in survey.precedents.binding:
        text = "\n  - Rejected: ".join([_CITATION_LINK.sub(r"\1", described(one)), *options_in(one)])
        yield "records", one.summary.id, text
    for heading, text in written.items():
        if heading not in (TASKS, REQUIREMENTS) and not unsound_citations(survey, text):
            yield "by the author", heading[3:], f"{heading}\n{text}"
    links = [*survey.links_from(survey.services), *survey.links_into(survey.services), *architecture.consumers(survey)]
    edges = (f"{link.source.name} {link.edge.kind} {link.target.name}" for link in links)
    yield "system", "the graph", "\n".join([f"Services concerned: {', '.join(survey.services) or 'unknown'}", *edges])
    yield from (("system", f"the path of {root.name}", "\n".join(drawn(root))) for root in survey.paths.flows)
    yield from (("system", "some signatures", f"{one.symbol.path}: {one.text}") for one in survey.paths.signatures)
    yield from (("requirements", "part of the requirements", text) for text in requirements[5:])


def _tamed(text: str) -> str:
    """It starts no section, leaves no fence open, and holds no HTML, image or link."""
    pieces = _CODE.split(_CITATION_LINK.sub(r"\1", printable(unix_lines(text))))
    for place in range(0, len(pieces), 2):
        pieces[place] = re.sub(r"<|```|~~~|(?<=\])[(:]", r"\\\g<0>", pieces[place])
    return re.sub(r"(?m)^(?=<{7}|>{7})", " ", re.sub(r"(?m)^ {0,3}#{1,2} ", "### ", "".join(pieces))).strip()
