"""A decision's rules in words, one for each thing that they forbid."""

import msgspec

from kb.records.rules import bans_in
from kb.records.types import Header


def rules_in_words(header: Header) -> list[str]:
    return [
        f"{ban.kind} {ban.target}"
        + (f" in {', '.join(ban.applies_to)}" if ban.applies_to else "")
        + (f" except {', '.join(ban.exceptions)}" if ban.exceptions else "")
        + (f" ({rule.hint})" if rule.hint else "")
        for rule in header.rules
        for ban in bans_in(msgspec.to_builtins(rule), header.applies_to)
    ]
