"""pom.xml."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, read_xml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_PLUGINS_GROUP = "org.apache.maven.plugins"


def _read(text: str) -> Iterator[Declared]:
    project = read_xml(text)
    # A property in a name may be a version, as in `akka_${scala.version}`, so only the group's is filled in.
    own_group = _field(project, "groupId") or _field(project, "parent/{*}groupId")
    for holder in (project, *project.iterfind("{*}profiles/{*}profile")):
        for dependency in holder.iterfind("{*}dependencies/{*}dependency"):
            group = re.sub(r"\$\{project\.(?:parent\.)?groupId\}", lambda _: own_group, _field(dependency, "groupId"))
            yield Declared(f"{group}:{_field(dependency, 'artifactId')}", _field(dependency, "scope") == "test")
        for plugin in holder.iterfind("{*}build/{*}plugins/{*}plugin"):
            yield Declared(f"{_field(plugin, 'groupId') or _PLUGINS_GROUP}:{_field(plugin, 'artifactId')}", tool=True)


def _field(element: Element, name: str) -> str:
    return element.findtext(f"{{*}}{name}", "").strip()


MANIFESTS = (Manifest("maven", r"pom\.xml", _read),)
