"""Divides a message into what somebody wrote and what they pasted: code, stack traces and logs."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kb.base.text import counted

COMMAND = re.compile(
    r"(?:sudo |\./[\w/.-]+ ?|(?:git|gh|npm|npx|pnpm|yarn|bun|pip3?|uv|poetry|python3?|pytest|node|go|cargo|make|mise"
    r"|docker|kubectl|helm|terraform|curl|wget|ssh|brew|apt|mvn|gradle|dotnet|bundle|ruff|mypy|cd|ls|rm|cat|grep|rg"
    r"|mkdir|chmod|psql|aws|gcloud) )[\w./~\"'$-]"
)
ERROR = re.compile(
    r"\b[A-Z]\w{0,60}(?:Error|Exception): \S|^\W{0,8}(?:(?i:error|fatal|panic)(?:\[\w+\])?: \S|npm ERR!|FAIL(?:ED)?\b)"
    r"|\d\)?:? (?:fatal )?error(?: \w+\d)?: |\bERROR\b"
    r"|: (?:command not found|No such file or directory|Permission denied)"
)

_FENCE = re.compile(r"[ \t]*+(?:[-*] |\d+\. )?(`{3,}+|~{3,}+)[ \t]*+([\w+#-]*+)[^`]*$")
_FRAME = re.compile(
    r"\s*+(?:Traceback \(most recent call last\)|File \".+\", line \d+|at \S.*(?::\d+\)?|\(\w+ \w+\)|:line \d+)\s*$"
    r"|goroutine \d+ \[|\S+\.go:\d+(?: \+0x\w+)?\s*$|(?:from )?\S+\.rb:\d+:in |stack backtrace:|#\d+ +(?:0x|/))"
)
_TRACE_PART = re.compile(
    r"\s+\S|[\w./*()\[\]-]++(?:(?<=\))|\(.*\))$|[\w.$]+(?:Error|Exception)\b|Caused by|created by "
)
_LOG = re.compile(
    r"\s*+(?:\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN|WARNING|DEBUG|ERROR|TRACE|FAIL|PASS)\b"
    r"|[$❯➜] |\[[\w:.-]+\] |[\w./-]+:\d+:\d*|npm (?:ERR|WARN)|--- |=== |@@ |diff --git|\+\+\+ |[│├└┌╭╰⎿⏺✓✗✔✘]"
    r"|\d+ +\||ok  |remote: |hint: |\{\")"
)
_SOURCE = re.compile(r"[{};]\s*$|^\s*(?:def \w+\(|import [\w.{]+|from [\w.]+ import |//|</?\w+[ >]|\"[\w-]+\": )")
_FEWEST_LINES = 3


class Block(NamedTuple):
    kind: Literal["prose", "code", "trace", "log"]
    text: str
    language: str = ""

    @property
    def marker(self) -> str:
        name = "stack trace" if self.kind == "trace" else f"{self.language} {self.kind}".strip()
        return f"[{name}: {counted(len(self.text.splitlines()), 'line')}]"


def blocks_in(text: str) -> Iterator[Block]:
    lines = text.split("\n")
    start = place = 0
    while place < len(lines):
        if not (fence := _FENCE.match(lines[place])):
            place += 1
            continue
        yield from _unfenced(lines[start:place])
        end = next((at for at in range(place + 1, len(lines)) if _closes(lines[at], fence[1])), len(lines))
        body = lines[place + 1 : end]
        if any(map(str.strip, body)):
            is_trace = sum(bool(_FRAME.match(line[:300])) for line in body) >= 2
            yield Block("trace" if is_trace else "code", "\n".join(body), fence[2].lower()[:20])
        start = place = end + 1
    yield from _unfenced(lines[start:])


def _closes(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def _unfenced(lines: list[str]) -> Iterator[Block]:
    start = place = 0
    while place < len(lines):
        end, block = _pasted_at(lines, place)
        if block:
            if start < place:
                yield Block("prose", "\n".join(lines[start:place]))
            yield block
            start = end
        place = end
    if start < len(lines):
        yield Block("prose", "\n".join(lines[start:]))


def _pasted_at(lines: list[str], start: int) -> tuple[int, Block | None]:
    """Where the run of lines that a program wrote ends, and the run itself if it is long enough to be sure of."""
    end, frames, logs, sources = start, 0, 0, 0
    while end < len(lines):
        line = lines[end] if len(lines[end]) < 300 else lines[end][:250] + lines[end][-50:]
        if _FRAME.match(line):
            frames += 1
        elif _LOG.match(line) or ERROR.match(line):
            logs += 1
        elif _SOURCE.search(line):
            sources += 1
        elif end == start or not (_TRACE_PART.match(line) if frames else line[:1] in (" ", "\t")):
            break
        end += 1
    text = "\n".join(lines[start:end])
    if frames >= 2 or (frames and end - start > 1):
        return end, Block("trace", text)
    if logs + sources >= 2 and end - start >= _FEWEST_LINES:
        return end, Block("log" if logs >= sources else "code", text)
    return max(end, start + 1), None
