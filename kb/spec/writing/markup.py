"""Puts text that others wrote into a spec, where it can start no section, cite nothing and load nothing."""

import re
from collections.abc import Iterable, Sequence

from kb.base.markdown import code, plain
from kb.base.text import printable

_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")


def prose(text: str) -> str:
    """Markdown as one inert line. Only its inline code stays markup."""
    line = _LINK.sub(r"\1", " ".join(text.split())).replace("**", "").replace("[kb:", "[kb: ")
    pieces = _CODE_SPAN.split(line)
    return "".join(code(piece) if odd % 2 else _spaced(piece) for odd, piece in enumerate(pieces)).strip()


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def unquoted(text: str) -> str:
    return re.sub(r"(?m)^> ?", "", text)


def block(lines: Iterable[str], language: str = "text") -> str:
    safe = (re.sub(r"^(?=#|<{7}|>{7})", " ", printable(line).replace("```", "'''")) for line in lines)
    return "\n".join([f"```{language}", *safe, "```"])


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Nothing if there are no rows."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(head)} |", f"|{'---|' * len(head)}", *lines]) if lines else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def titled(heading: str, text: str) -> str:
    return text and f"### {heading}\n\n{text}"


def names(found: Iterable[str], most: int = 8) -> str:
    shown = [code(name) for name in dict.fromkeys(found)]
    return and_joined([*shown[:most], f"{len(shown) - most} more"] if len(shown) > most else shown)


def and_joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _spaced(piece: str) -> str:
    return " " * piece.startswith(" ") + plain(piece) + " " * (piece.endswith(" ") and bool(piece.strip()))
