"""Finds the technical things that a message mentions or holds, by their form alone."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from kb.sources.chats.blocks import COMMAND, ERROR, blocks_in

Kind = Literal["path", "code", "command", "error", "trace", "url", "ticket", "symbol"]

_URL = re.compile(r"\bhttps?://[^\s<>\"'`\]]+")
_SPAN = re.compile(r"`([^`\n]{1,300})`")
_WORD = re.compile(r"[\w@~./\\#:+$-]++(?:\(\))?")
_PATH = re.compile(r"@?((?:[A-Za-z]:)?[\w@~./\\+$-]+)(?::(\d+)(?:[:-]\d+)?|#L(\d+)(?:-L?\d+)?|::?[A-Za-z_][\w.:]*)?")
_FILE_NAME = re.compile(
    r"[\w.+-]*\.(?:pyi?|[cm]?[jt]sx?|go|rs|rb|java|kts?|swift|cs|c|h|cc|cpp|hpp|php|scala|exs?|lua|dart|vue|svelte|sh|ps1"
    r"|sql|proto|graphql|tf|md|mdx|rst|txt|jsonl?|ya?ml|toml|ini|cfg|conf|xml|html|s?css|csv|lock|mod|sum|gradle|env)"
    r"|(?:Docker|Make|Jenkins|Gem|Proc|Just)file|\.(?:git|docker)ignore"
)
_FRAMEWORK = re.compile(r"(?:Node|Next|Nuxt|Vue|React|Express|Three|Nest|D3|Chart)\.js")
_TICKET = re.compile(r"(?:[\w.-]+/[\w.-]+)?#[1-9]\d{0,4}|[A-Z][A-Z0-9]{1,9}-[1-9]\d{0,5}")
_STANDARD = re.compile(r"(?:UTF|SHA|ISO|RFC|AES|GPT|TLS|HTTP|PEP|MD|RSA|IEEE|UTC|GMT|BSD|A?L?GPL|ES|CRC|L\d+)-")
_NAME = re.compile(r"[A-Za-z_$][\w$]*+(?:(?:\.|::|#)[A-Za-z_$][\w$]*+)*+")
_LOOKS_LIKE_CODE = re.compile(r"[a-z\d]_[a-z]|[a-z]{2}[A-Z][a-z]|[A-Z]{2}_[A-Z]|\w::\w|^[A-Z]\w+\.[a-zA-Z]\w{2}")
# Outside backticks, "build/test/lint" is a list and "/clear" a command to the chat.
_WORDS_WITH_SLASHES = re.compile(r"(?<![^\s(])(?:[A-Za-z]++(?:/[A-Za-z]++)++|/[a-z-]++)(?=[.,;:)!?]*+(?:\s|$))")
_COMMIT = re.compile(r"(?=.*\d)[0-9a-f]{7,64}")
_SHELLS = ("sh", "bash", "zsh", "shell", "console", "fish", "powershell")
_LONGEST_WORD = 300


class Artifact(Struct, frozen=True):
    kind: Kind
    # A path keeps its line, as `path:line`.
    text: str


def artifacts_in(text: str) -> list[Artifact]:
    """Each once, in the order of the text."""
    found: list[Artifact] = []
    for block in blocks_in(text):
        if block.kind == "prose":
            found += _in_prose(block.text)
            continue
        if block.kind in ("code", "trace"):
            found.append(Artifact("code" if block.kind == "code" else "trace", block.text))
        found += _commands(block.text, is_script=block.language in _SHELLS)
        found += _errors(block.text)
        if block.kind != "code" or block.language in _SHELLS:
            found += (artifact for artifact in _in_words(block.text) if artifact.kind in ("path", "url"))
    return list(dict.fromkeys(found))


def prose_of(text: str) -> str:
    """What is left is as it was written, so a line of it can be quoted."""
    return "\n".join(block.text if block.kind == "prose" else block.marker for block in blocks_in(text))


def _in_prose(text: str) -> Iterator[Artifact]:
    yield from _commands(text, is_script=False)
    yield from _errors(text)
    for place, part in enumerate(_SPAN.split(text)):
        if place % 2 == 0:
            yield from _in_words(_WORDS_WITH_SLASHES.sub(" ", part))
        elif COMMAND.match(part):
            yield Artifact("command", part)
            yield from (artifact for artifact in _in_words(part) if artifact.kind != "symbol")
        elif not _path(part) and _NAME.fullmatch(name := part.partition("(")[0]):
            if not _COMMIT.fullmatch(name):
                yield Artifact("symbol", name)
        else:
            yield from _in_words(part)


def _commands(text: str, *, is_script: bool) -> Iterator[Artifact]:
    prompted = re.findall(r"(?m)^[ \t]{0,8}[$❯] +([\w./].*)", text)
    lines = prompted or (text.replace("\\\n", " ").split("\n") if is_script else [])
    return (Artifact("command", line.strip()) for line in lines if line.strip()[:1] not in ("", "#"))


def _errors(text: str) -> Iterator[Artifact]:
    return (Artifact("error", line.strip()[:300]) for line in text.split("\n") if ERROR.search(line[:300]))


def _in_words(text: str) -> Iterator[Artifact]:
    for url in _URL.findall(text):
        url = url.rstrip(".,;:!?*")
        yield Artifact("url", url if url.count("(") >= url.count(")") else url[: url.rindex(")")])
    for found in _WORD.finditer(_URL.sub(" ", text)):
        word = found[0].rstrip(".:-")
        if len(word) > _LONGEST_WORD or (word.isalpha() and word.islower()):
            continue
        if _TICKET.fullmatch(word):
            if not _STANDARD.match(word):
                yield Artifact("ticket", word)
        elif path := _path(word):
            yield Artifact("path", path)
        elif _is_symbol(word):
            yield Artifact("symbol", word.removesuffix("()"))


def _is_symbol(word: str) -> bool:
    name = word.removesuffix("()")
    is_marked = name != word or _LOOKS_LIKE_CODE.search(name)
    return bool(is_marked and _NAME.fullmatch(name) and not _FRAMEWORK.fullmatch(name))


def _path(word: str) -> str | None:
    if not (found := _PATH.fullmatch(word)) or _FRAMEWORK.fullmatch(word):
        return None
    path = found[1]
    *folders, name = re.split(r"[/\\]", path)
    # "and/or" is no path, so one without a file's ending has to show itself in another way.
    is_marked = word[0] in "@~./" or not name or len(folders) > 1 or re.search(r"\.[a-z]\w{0,9}$", name)
    if _FILE_NAME.fullmatch(name) or (folders and is_marked and re.search("[a-z]{2}", path)):
        line = found[2] or found[3]
        return f"{path}:{line}" if line else path
    return None
