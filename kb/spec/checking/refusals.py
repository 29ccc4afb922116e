"""Finds what a design proposes although a decision rejected it, or its own constraints exclude it."""

import re
from collections.abc import Iterator

from kb.base.progress import silently
from kb.base.text import clipped
from kb.check.verify.choices import Choices, Refusal
from kb.check.verify.past import Past
from kb.check.verify.stances import Stance, stances_of
from kb.check.verify.subjects import Subject, subjects_in
from kb.check.verify.technologies import known_names
from kb.check.verify.usage import Usage
from kb.records.fields import REJECTED
from kb.records.summary import Summary
from kb.sources.chats.choices.wording import terms
from kb.spec.checking.constraints import frozen
from kb.spec.checking.draft import Sentence
from kb.spec.checking.edges import edges_in_prose
from kb.spec.checking.finding import Finding
from kb.spec.checking.proposals import Proposals
from kb.spec.checking.reality import folder_of

_KINDS = {
    "service": r"(?:micro)?services?",
    "store": r"(?:data ?)?(?:stores?|bases?)",
    "queue": r"(?:queues?|brokers?)",
    "table": r"tables?",
    "dependency": r"(?:dependenc|librar)(?:y|ies)",
}
_DESCRIBED = r"(?:`[^`]+` |(?!(?:in|to|on|of|for|the)\b)[\w-]+ ){0,2}`?\w*"
_NOTHING_NEW = re.compile(r"(?i)\b(?:no|(?:not|n['’]t|never) (?:add|introduce|create)(?: an?y?)?) new ([^.;]+)")
_CHANGES = r"(?i)\b(?:chang|modif|extend|edit|updat|rewrit)\w* (?:the )?`?$|\badd\w* .{1,80} (?:to|in) (?:the )?`?$"
_IS_CHANGED = (
    r"(?i)`? (?:gains|gets a new|will (?:now|gain|be (?:changed|modified|extended))|is (?:changed|extended))\b"
)


def rejected(proposals: Proposals) -> Iterator[Finding]:
    catalog = proposals.reality.catalog
    subjects = subjects_in(catalog)
    for subject in (one for one in subjects.values() if one.binds):
        yield from _rejected_options(subject, proposals)
    wanted = [(one, stance) for one in proposals.proposed for stance in _stances(one.text) if stance.is_for]
    if not (wanted and catalog.code_commit):
        return
    stances = {key: stances_of(subject, known_names()) for key, subject in subjects.items()}
    usage, past = Usage(catalog, catalog.code_commit, silently), Past(catalog.store, catalog.code_commit)
    choices = Choices(catalog, subjects, stances, usage, past)
    for refusal in choices.refusals():
        for sentence, stance in wanted:
            if stance.technology == refusal.stance.technology and _applies(refusal, sentence, choices, proposals):
                old = refusal.predecessor
                verb = f"replaced {old.name}, which chose" if old else "rejected"
                yield _against(refusal.subject, sentence, f"{verb} {stance.technology.name}.")


def excluded(proposals: Proposals) -> Iterator[Finding]:
    def finding(line: int, what: str, constraint: Sentence) -> Finding:
        message = f"This {what}, against the constraint on line {constraint.line}: “{clipped(constraint.text, 120)}”"
        return Finding(line, "constraint", message, "Change the design, or the constraint.")

    reality = proposals.reality
    for constraint in (one for one in proposals.draft.sentences if one.role == "constraints"):
        # "No Redis for sessions" leaves other uses open, but "No Redis." does not.
        against = (one.technology for one in _stances(constraint.text) if one.is_against)
        banned = {
            one for one in against if not re.search(rf"(?i){re.escape(one.name)}\W* (?:for|in|as) ", constraint.text)
        }
        nothing_new = _NOTHING_NEW.search(constraint.text)
        kinds = [kind for kind, word in _KINDS.items() if nothing_new and re.search(rf"(?i)\b{word}\b", nothing_new[1])]
        for sentence in proposals.proposed:
            for stance in _stances(sentence.text) if banned else ():
                if stance.is_for and stance.technology in banned:
                    yield finding(sentence.line, f"uses {stance.technology.name}", constraint)
            for kind in kinds:
                if re.search(rf"(?i)\bnew {_DESCRIBED}{_KINDS[kind]}\b(?! (?:account|method|call))", sentence.text):
                    yield finding(sentence.line, f"adds a {kind}", constraint)
        denied = {str(edge) for edge in edges_in_prose(constraint.text, reality) if edge.is_denied}
        yield from (finding(line, f"adds {edge}", constraint) for line, edge in proposals.edges if str(edge) in denied)
    for name, constraint in frozen(proposals.draft, reality):
        for sentence in (one for one in proposals.proposed if _changes(one.text, name, proposals)):
            yield finding(sentence.line, f"changes {name}", constraint)


def _changes(text: str, name: str, proposals: Proposals) -> bool:
    reality = proposals.reality
    spans = [(one.start, one.end) for one in reality.mentions(text) if any(node.name == name for node in one.nodes)]
    for found in re.finditer(r"(?<=`)[^`\s]+(?=`)", text):
        files = reality.files_in(found[0])
        if name in files or any(node.name == name for file in files for node in reality.holders(file)):
            spans.append(found.span())
    return any(re.search(_CHANGES, text[:start]) or re.match(_IS_CHANGED, text[end:]) for start, end in spans)


def _stances(text: str) -> list[Stance]:
    return stances_of(Subject(Summary(id="spec", kind="spec", title="", file=""), text), known_names())


def _applies(refusal: Refusal, sentence: Sentence, choices: Choices, proposals: Proposals) -> bool:
    """Where it holds and no other decision wants the thing. What lost for one purpose is free for others."""
    technology = refusal.stance.technology
    paths = [f"{folder_of(one)}-" for one in proposals.services_for(sentence.text)]

    def covers(subject: Subject) -> bool:
        return not paths or any(map(choices.territory(subject, technology).covers, paths))

    has_its_purpose = len(_stems(refusal.subject.header.title) & _stems(sentence.text) - _stems(technology.name)) > 1
    is_ruled_out = has_its_purpose or (choices.is_outright(refusal) and covers(refusal.subject))
    return is_ruled_out and not any(map(covers, choices.champions(refusal)))


def _rejected_options(subject: Subject, proposals: Proposals) -> Iterator[Finding]:
    """Options in plain words. A sentence must have all of an option's words, and some that the winner lacks."""
    listing = f"\n{subject.body}".partition(f"\n{REJECTED}")[2].partition("\n## ")[0]
    for line in re.findall(r"(?m)^[-*] (.+)", listing):
        option = re.split(r"[:.;](?: |$)| [-–—] | because | \(", line)[0]
        words = _stems(option)
        if len(words) > 1 and words - _stems(subject.header.title) and not _stances(option):
            for sentence in (one for one in proposals.proposed if words <= _stems(one.text)):
                yield _against(subject, sentence, f"rejected this: “{clipped(line, 160)}”")


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=\w{3})(?:ing|e[sd]?|s)$", "", word) for word in terms(text)} - {"keep", "use", "stor"}


def _against(subject: Subject, sentence: Sentence, what: str) -> Finding:
    hint = f"Change the design, or record the change of mind with `kb new --supersedes {subject.header.id}`."
    return Finding(sentence.line, "rejected", f"{subject.name} {what}", hint, records=(subject.header.id,))
