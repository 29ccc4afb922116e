""".NET's project files, packages.config and local tools."""

from collections.abc import Iterator

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, named, read_json, read_xml
from kb.sources.trees import mapping


def _project(text: str) -> Iterator[Declared]:
    references = list(read_xml(text).iterfind(".//{*}PackageReference"))
    is_for_tests = any(reference.get("Include") == "Microsoft.NET.Test.Sdk" for reference in references)
    for reference in references:
        private = reference.get("PrivateAssets") or reference.findtext("{*}PrivateAssets", "")
        yield from named(reference.get("Include", "").split(";"), tool=is_for_tests or private.lower() == "all")


def _packages_config(text: str) -> Iterator[Declared]:
    for package in read_xml(text).iterfind("package"):
        yield Declared(package.get("id", ""), package.get("developmentDependency") == "true")


def _tools(text: str) -> list[Declared]:
    return named(mapping(read_json(text), "tools"), tool=True)


MANIFESTS = (
    Manifest("nuget", r"[^/]+\.(?:cs|fs|vb)proj|Directory\.Build\.props", _project),
    Manifest("nuget", r"packages\.config", _packages_config),
    Manifest("nuget", r"dotnet-tools\.json", _tools),
)
