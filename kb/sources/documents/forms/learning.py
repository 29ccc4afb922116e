"""Finds the form that a family's documents share. Its template counts most, unless the documents ignore it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from kb.records.vocabulary import Status
from kb.sources.documents.fields.dates import find_date
from kb.sources.documents.forms.dates import ISO, spellings_of
from kb.sources.documents.forms.families import Kin, Member, member_at
from kb.sources.documents.forms.form import Form, Heading, field_in
from kb.sources.documents.forms.opening import FENCE, TABLE, TITLE, Line
from kb.sources.documents.forms.roles import role_in_design
from kb.sources.documents.forms.shape import Section, Shape
from kb.sources.documents.forms.voting import commonest, usual_in_order, with_width
from kb.sources.documents.languages import role_of
from kb.sources.documents.paths import extension
from kb.sources.documents.words import fold

# Without a template, fewer documents than this are not worth a review. Designs are written more rarely.
_LEAST = {"adr": 5, "rfc": 3, "design": 3}
_MOST_OPTIONAL = 6
_MOST_TERMS = 15
# Terms come from this many of the oldest documents, so that a new one seldom changes them.
_TERM_SAMPLES = (40, 10, 3)


def learn(kin: Kin, shapes: Sequence[Shape], templates: Mapping[str, Shape]) -> Form | None:
    """`shapes` are those of the members, or of a log's entries."""
    path = _followed(templates, shapes)
    template = templates.get(path)
    if len(shapes) < _LEAST[kin.family] and not (template and kin.is_foremost):
        return None
    headings = _from_template(template) if template else _from_documents(shapes)
    opening = _lines([one.opening for one in shapes], template.opening if template else [])
    has_form = sum(one.usual for one in headings) >= 2 and any(one.usual and one.role for one in headings)
    if not (has_form or "${decision}" in opening):
        return None
    written = [*shapes, template] if template else shapes
    folder = commonest((one.shelf for one in kin.members), kin.root)
    date_format, language = commonest((spelling for one in shapes for spelling in one.dates), (ISO, "en"))
    return Form(
        title=_title(kin),
        family=kin.family,
        folder=folder or ".",
        numbered_in=(kin.root or ".") if folder != kin.root else "",
        file_name=Form().file_name if kin.is_log else _file_name(kin, path),
        sidecar_name=commonest((one.sidecar_name for one in written), ""),
        log=kin.members[0].path if kin.is_log else "",
        template=path,
        heading_marks=_marks(written, headings),
        date_format=date_format,
        date_language=language,
        statuses=_statuses(shapes),
        supersedes_label=_supersedes_label(written),
        opening=opening,
        sidecar=_lines([one.sidecar for one in shapes], template.sidecar if template else []),
        headings=tuple(headings),
        terms=_terms(shapes),
    )


def _title(kin: Kin) -> str:
    if kin.is_log:
        return f"Entries of {kin.members[0].path}"
    series = kin.members[0].name.series if kin.members else ""
    if series:
        name = f"{series} documents" if "-" in series else f"{series}s"
    else:
        name = {"adr": "ADRs", "rfc": "Proposals", "design": "Designs"}[kin.family]
    return f"{name} in {kin.root or 'the root folder'}"


def _key(section: Section) -> tuple[int, str]:
    return section.level, fold(re.sub(r"^[\d.]+ ", "", section.text))


def _followed(templates: Mapping[str, Shape], shapes: Sequence[Shape]) -> str:
    """The template that has most of the documents' usual sections, if it has more than half of them."""
    usual = set(usual_in_order([[_key(each) for each in one.sections if each.level == 1] for one in shapes]))
    ever = {_key(each) for one in shapes for each in one.sections}
    fits = {}
    for path, template in templates.items():
        keys = set(map(_key, template.sections))
        if 2 * len(keys & usual) > len(usual) or (not usual and (len(keys & ever) >= 2 or not shapes)):
            fits[path] = len(keys & usual), -len(path)
    return max(sorted(fits), key=fits.__getitem__, default="")


def _heading(section: Section, *, usual: bool) -> Heading:
    return Heading(section.text, section.level, role_in_design(section.text), usual)


def _from_template(template: Shape) -> list[Heading]:
    counts = Counter(map(_key, template.sections))
    return [_heading(one, usual=not one.optional) for one in template.sections if counts[_key(one)] == 1]


def _from_documents(shapes: Sequence[Shape]) -> list[Heading]:
    """An optional heading needs a number of uses and not a share, which would fall as the family grows."""
    orders = [list(dict.fromkeys(map(_key, one.sections))) for one in shapes]
    usual, counts = usual_in_order(orders), Counter(key for order in orders for key in order)
    others = (key for key, count in counts.most_common() if count >= 2 and key not in usual)
    optional = [key for key in others if key[0] == 1 and role_in_design(key[1])][:_MOST_OPTIONAL]
    keys = list(usual)
    for key in sorted(optional, reverse=True):
        following = (order[order.index(key) :] for order in orders if key in order)
        after = commonest(
            (next((one for one in rest if one in usual and one[0] == 1), None) for rest in following), None
        )
        keys.insert(keys.index(after) if after else len(keys), key)
    spelt: dict[tuple[int, str], list[str]] = {key: [] for key in keys}
    for section in (section for one in shapes for section in one.sections):
        spelt.get(_key(section), []).append(section.text)
    return [_heading(Section(commonest(spelt[key], ""), key[0], ""), usual=key in usual) for key in keys]


def _marks(shapes: Sequence[Shape], headings: Sequence[Heading]) -> tuple[str, ...]:
    return tuple(
        commonest((each.mark for one in shapes for each in one.sections if each.level == level), "")
        for level in range(1, max((one.level for one in headings), default=0) + 1)
    )


def _lines(documents: Sequence[list[Line]], template: list[Line]) -> str:
    """The template says which lines there are. The documents show better how they are filled in."""
    style = _style(template) if template else commonest(map(_style, documents), ())
    alike = [lines for lines in documents if _style(lines) == style]
    if template and len(documents) >= 3 and not alike:
        return _lines(documents, [])
    usual = usual_in_order([[line.key for line in lines] for lines in alike])
    keys = [line.key for line in template]
    # A template's date or title is often a placeholder that cannot be told from prose.
    if set(keys) <= set(usual):
        keys = usual
    texts = []
    for key in keys:
        seen = [line for lines in alike for line in lines if line.key == key]
        lines = seen if key in usual else [line for line in template if line.key == key]
        value = commonest((line.value for line in seen), "")
        is_constant = len(seen) >= 3 and 10 * sum(line.value == value for line in seen) > 9 * len(seen)
        text = with_width(commonest((line.text for line in lines), ""), [line.digits for line in lines])
        texts.append(text.replace("${value}", value if is_constant else "").rstrip(" "))
    return "\n".join(texts).strip("\n")


def _style(lines: list[Line]) -> tuple[str, ...]:
    """Lines of front matter and rows of a table make sense only with their frame."""
    return tuple(sorted(line.key for line in lines if line.key.startswith((FENCE, TABLE, TITLE))))


def _file_name(kin: Kin, template: str) -> str:
    if not kin.members:
        numbered = kin.family != "design" or member_at(template).name.number is not None
        return "${number:4}-" * numbered + "${slug}" + extension(template)
    names = [_with_slots(member) for member in kin.members]
    text = commonest((text for text, _ in names), "")
    return with_width(text, [digits for _, digits in names])


def _with_slots(member: Member) -> tuple[str, str]:
    text, name, digits = member.file_name, member.name, ""
    if name.subject:
        end = len(text.partition("/")[0]) if "/" in text else text.rfind(".")
        head, found, tail = text[:end].rpartition(name.subject)
        # `refunds.design.md` and `refunds-spec.md` keep their ending.
        ending = re.search(r"(?i)[._-](?:design|spec|rfc|proposal)$", found)
        slot = "${slug:_}" if found.count("_") > found.count("-") else "${slug}"
        text = f"{head}{slot}{ending[0] if ending else ''}{tail}{text[end:]}" if found else text
    if name.date and (date := find_date(text, 1)) and (spellings := spellings_of(date)):
        text = text.replace(date.text, f"${{date:{spellings[0][0]}}}", 1)
    if name.number is not None and (number := re.search(rf"(?<!\d)0*{name.number}(?!\d)", text)):
        text, digits = f"{text[: number.start()]}${{number}}{text[number.end() :]}", number[0]
    return text, digits


def _statuses(shapes: Sequence[Shape]) -> dict[Status, str]:
    """The plain word wins wherever the team often uses it, since "implemented" says more than "accepted"."""
    is_lower = commonest((one.status_spelling.islower() for one in shapes if one.status), False)
    found: dict[Status, str] = {}
    for status in ("proposed", "accepted"):
        seen = [one.status_spelling for one in shapes if one.status == status]
        plain = status if is_lower else status.capitalize()
        literal = [one for one in seen if status in one.lower()]
        spelling = commonest(literal if len(literal) >= max(2, len(seen) / 4) else seen, plain)
        found[status] = spelling if seen.count(spelling) >= 2 else plain
    return found


def _supersedes_label(shapes: Sequence[Shape]) -> str:
    fields = (field_in(line.text.strip()) for one in shapes for line in (*one.opening, *one.sidecar))
    labels = (field["label"] for field in fields if field and role_of(field["label"]) == "supersedes")
    label = commonest(labels, "")
    return Form().supersedes_label if fold(label) in ("", "supersedes") else label


def _terms(shapes: Sequence[Shape]) -> tuple[str, ...]:
    sample = shapes[: next((size for size in _TERM_SAMPLES if size <= len(shapes)), 0)]
    counts = Counter(term for one in sample for term in one.terms)
    least = max(2, len(sample) // 8)
    return tuple(sorted(term for term, count in counts.most_common(_MOST_TERMS) if count >= least))
