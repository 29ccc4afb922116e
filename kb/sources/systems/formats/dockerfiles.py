"""Reads what a Dockerfile's last stage is based on, sets and starts."""

import re

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.codebase import FileReader
from kb.sources.systems.settings import MAX_VALUE, Entry, quote

_NAME = re.compile(
    r"(?:^|/)(?:dockerfile|(?:Docker|Container)file(?:[.-](?!dockerignore)[\w.-]+)?|[\w.-]+\.[Dd]ockerfile)$"
)
_PAIR = re.compile(r"""(?<![\w.])([\w.]+)=("[^"]*"|'[^']*'|\S*)""")


class Dockerfile(Struct):
    base: str = ""
    # Free of versions, so that it can be evidence.
    line: str = "FROM"
    starts: bool = False
    environment: list[Entry] = []
    command: list[Entry] = []


def is_dockerfile(path: str) -> bool:
    return bool(_NAME.search(path))


def _read(path: str, data: bytes) -> Dockerfile:
    stages: dict[str, Dockerfile] = {}
    stage = Dockerfile()
    instruction, continued = "", False
    for line in decode_text(data).split("\n"):
        rest = line[:MAX_VALUE].strip()
        if not rest or rest[0] == "#":
            continue
        if not continued:
            instruction, _, rest = rest.replace("\t", " ").partition(" ")
        continued = line.rstrip().endswith("\\")
        rest = rest.removesuffix("\\").strip()
        match instruction.upper(), [part for part in rest.split() if not part.startswith("--")]:
            case "FROM", [image, *named]:
                parent = stages.get(image, Dockerfile(image))
                stage = Dockerfile(parent.base, instruction, parent.starts, parent.environment[-100:])
                stages[named[-1] if named else ""] = stage
            case "ENV", [key, *values]:
                pairs = _PAIR.findall(rest) if "=" in key else [(key, " ".join(values))]
                stage.environment += [Entry(name, value.strip("\"'"), quote(line)) for name, value in pairs]
            case "CMD" | "ENTRYPOINT" | "EXPOSE", _:
                stage.starts, stage.line = True, quote(line)
                stage.command += [Entry("", part, quote(line)) for part in re.findall(r"""[^\s"',\[\]]+""", rest)]
    return stage


DOCKERFILE = FileReader("dockerfile", Dockerfile, _read)
