"""Package.swift."""

import re
from collections.abc import Iterator

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, read_script
from kb.sources.inventory.syntax.values import text_of

_SCHEME_AND_USER = re.compile(r"^(?:[\w+]+://)?(?:[^/]*@)?")


def _read(text: str) -> Iterator[Declared]:
    source = read_script("swift", text)
    for call in source.calls:
        if call.name.lstrip(".") == "package" and (address := text_of(source, call.option("url", "id"))):
            yield Declared(_SCHEME_AND_USER.sub("", address).replace(":", "/").rstrip("/").removesuffix(".git"))


MANIFESTS = (Manifest("swift", r"Package\.swift", _read),)
