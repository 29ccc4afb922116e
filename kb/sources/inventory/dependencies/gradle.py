"""Gradle's build scripts, in Groovy or Kotlin. What they take from a version catalog is named by its accessor."""

import re
from collections.abc import Iterator

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, named

_STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|//.*|/\*[\s\S]*?(?:\*/|\Z)""")
_DECLARATION = re.compile(
    r"\b(?P<use>\w*(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|[aA]nnotationProcessor)"
    r"|developmentOnly|classpath|kapt|ksp|alias)[ (]\s*(?P<what>(?:.*,[ \t]*\n)*[^\n;}]*)"
)
_TOOL_USE = re.compile(r"test|Test|[aA]nnotationProcessor|^(?:developmentOnly|classpath|kapt|ksp|alias)$")
_COORDINATES = re.compile(r"""["']([\w.-]+):([\w.-]+)[:"']""")
_NAMED_COORDINATES = re.compile(r"""group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']""")
_ACCESSOR = re.compile(r"(?:^|[(,]\s*)(\w*[lL]ibs\.[\w.]+?)(?:\.get\(\))?(?![\w.])")
_PLUGIN = re.compile(r"""\b(?:id[ (]\s*|apply[ (]\s*plugin\s*[:=]\s*)["']([\w-]+\.[\w.-]+)["']""")
_KOTLIN_PLUGIN = re.compile(r"""^[ \t]*kotlin\("([\w.-]+)"\)""", re.MULTILINE)


def _read(text: str) -> Iterator[Declared]:
    script = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", text)
    for match in _DECLARATION.finditer(script):
        pairs = _COORDINATES.findall(match["what"]) + _NAMED_COORDINATES.findall(match["what"])
        names = [f"{group}:{name}" for group, name in pairs] + _ACCESSOR.findall(match["what"])
        yield from named(names, tool=bool(_TOOL_USE.search(match["use"])))
    yield from named(_PLUGIN.findall(script), tool=True)
    yield from named((f"org.jetbrains.kotlin.{name}" for name in _KOTLIN_PLUGIN.findall(script)), tool=True)


MANIFESTS = (Manifest("maven", r"(?!settings\.)[\w.-]+\.gradle(?:\.kts)?", _read),)
