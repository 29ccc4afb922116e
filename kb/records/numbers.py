"""The labels that teams give their own decisions."""

import re


def number_key(number: str) -> str:
    """`ADR-0012`, `adr 12` and `ADR12` are one number."""
    return "-".join(part.lstrip("0") or "0" for part in re.findall(r"[^\W\d_]+|\d+", number.casefold()))
