"""The styles in which teams write decisions. A new one is a function, and a line in `STYLES`."""

from kb.sources.documents.evidence import BACKGROUND, WEIGHING, Evidence


def _record_with_status(seen: Evidence) -> bool:
    """Nygard's and MADR's records and their kin, wherever they lie."""
    return seen.has("decision") and seen.has_status and seen.parts >= 2


def _record_without_status(seen: Evidence) -> bool:
    is_whole = seen.has("decision") and seen.has(*BACKGROUND) and seen.has("consequences", *WEIGHING)
    return is_whole and (seen.is_signed or not seen.is_named_as_guide)


def _filed_record(seen: Evidence) -> bool:
    """In a folder of decisions, or named as one, little more is needed."""
    if not seen.is_filed_as_decision:
        return False
    if seen.has_status or (seen.location.among_decisions and seen.location.name.is_serial):
        return True
    return (seen.has("decision") and seen.parts >= 2) or (seen.is_numbered and (seen.parts > 0 or seen.is_signed))


def _filed_proposal(seen: Evidence) -> bool:
    """RFCs, PEPs and design documents, in their folder or under their series' name."""
    is_registered = seen.is_numbered or seen.is_signed
    argues = seen.has("motivation", "goals", "rationale", *WEIGHING) and seen.parts >= (2 if is_registered else 3)
    return seen.is_filed_as_proposal and (argues or (seen.has_status and (is_registered or seen.parts >= 2)))


def _proposal_with_sidecar(seen: Evidence) -> bool:
    return seen.has_sidecar


def _proposal_with_status(seen: Evidence) -> bool:
    """Plans and reports have a status and a problem too, but they weigh nothing and are seldom numbered."""
    is_registered = seen.has("authors") and (seen.location.name.number is not None or seen.has("summary"))
    weighs = seen.has("rationale", *WEIGHING) and seen.parts >= (2 if seen.has("authors") else 3)
    argues = weighs or (is_registered and seen.has("motivation") and seen.parts >= 2)
    return seen.has_status and (seen.is_numbered or seen.is_signed) and argues


def _proposal_without_status(seen: Evidence) -> bool:
    argues = seen.has("motivation", "goals") and seen.has(*WEIGHING) and seen.parts >= 4
    return argues and (seen.is_numbered or seen.is_signed or seen.has("proposal"))


STYLES = (
    _record_with_status,
    _record_without_status,
    _filed_record,
    _filed_proposal,
    _proposal_with_sidecar,
    _proposal_with_status,
    _proposal_without_status,
)
