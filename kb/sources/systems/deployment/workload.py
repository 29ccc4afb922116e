"""One thing that a deployment file runs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kb.sources.facts import Evidence
from kb.sources.systems.settings import Entry, Setting

_PROGRAM_THAT_WAITS = re.compile(r"wait-?for|dockerize|^nc$|^until$")


@dataclass
class Workload:
    name: str
    evidence: list[Evidence]
    aliases: list[str] = field(default_factory=list)
    image: str = ""
    # Paths from the repository's root. They may lead nowhere.
    context: str | None = None
    dockerfile: str | None = None
    working_folder: str | None = None
    mounts: list[str] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    # Each value names a workload that must be up first.
    needs: list[Setting] = field(default_factory=list)
    # Those that it opens on the developer's machine.
    ports: list[str] = field(default_factory=list)


def arguments(command: Iterable[Entry]) -> Iterator[Entry]:
    """A command's words, each under the option before it. Waiting for a host is no call, so it is left out."""
    option, waiting = "", False
    for part in command:
        for word in re.findall(r"""[^\s"']+""", part.value or ""):
            waiting = bool(_PROGRAM_THAT_WAITS.search(word)) or (waiting and word not in ("--", "&&", "done;", "java"))
            key, equals, value = word.partition("=")
            if waiting:
                continue
            if equals and "/" not in key:
                yield Entry(key.removeprefix("-D").lstrip("-"), value, part.line)
            elif not word.startswith("-"):
                yield Entry(option, word, part.line)
            option = word.lstrip("-") if word.startswith("-") and not equals else ""
