"""Reads the configuration files of frameworks and proxies as flat lists of keys and values."""

import json
import re
from collections.abc import Callable, Iterable, Iterator

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.sources import trees
from kb.sources.codebase import FileReader
from kb.sources.paths import file_name
from kb.sources.systems.formats.proxies import proxy_entries
from kb.sources.systems.formats.yaml_trees import flattened, read_documents
from kb.sources.systems.settings import MAX_VALUE, Entry, quote

_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?([\w.\[\]-]+)\s*[=:]\s*(.*)")
_QUOTED = r'"(?:[^"\\]|\\(?s:.))*+"' + r"|'[^']*+'"
_ENV_STATEMENT = re.compile(
    rf"[ \t]*(?:#.*|(?:export[ \t]+)?[\w.\[\]-]+[ \t]*(?:[=:][ \t]*(?:{_QUOTED})?.*)?)?(?:\n|\Z)"
)
_SCRIPT_DEFAULT = re.compile(r'\s*(?:export\s+\w+=|\w+=|:\s+)"?\$\{(\w+):?[-=]"?([^{}"]+)"?\}')
_SECTION = re.compile(r"\s*\[+([\w.:\" -]+)\]+\s*$")
_JSON_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//.*|/\*(?s:.*?)(?:\*/|\Z)|[{}\[\]:,]|[^\s"{}\[\]:,/]+|\S')
_XML_SETTING = re.compile(
    r'<(?:add|property|Resource)\s[^<>]*?(?:key|name)="([^"]+)"[^<>]*?(?:value|String|url)="([^"]*)"'
)
_MAX_JSON_DEPTH = 64


def line_entries(text: str) -> Iterator[Entry]:
    """.env, .properties, .ini, and the plain lines of TOML."""
    section = ""
    for line in text.split("\n"):
        if heading := _SECTION.match(line[:MAX_VALUE]):
            section = f"{heading[1]}."
        elif match := _ASSIGNMENT.match(line[:MAX_VALUE]):
            value = match[2].partition(" #")[0].strip().strip("[]\"'").replace("\\:", ":")
            yield Entry(section + match[1], value, quote(line))


def _env_entries(text: str) -> Iterator[Entry]:
    """Compose refuses a line that sets nothing. Passing over it would make its variable seem to be gone."""
    position = 0
    while position < len(text):
        statement = _ENV_STATEMENT.match(text, position)
        if statement is None:
            raise Unreadable("expected NAME=value", text.count("\n", 0, position) + 1)
        position = statement.end()
    return line_entries(text)


def _script_defaults(text: str) -> Iterator[Entry]:
    for line in text.split("\n"):
        if match := _SCRIPT_DEFAULT.match(line[:MAX_VALUE]):
            yield Entry(match[1], match[2], quote(line))


def _yaml_entries(text: str) -> Iterator[Entry]:
    for document in read_documents(text):
        # These keys give the version of a manifest or a contract.
        is_something_else = any(trees.text(document, key) for key in ("apiVersion", "openapi", "swagger", "asyncapi"))
        if isinstance(document, dict) and not is_something_else:
            yield from flattened(document)


def _json_entries(text: str) -> Iterator[Entry]:
    """By tokens, because these files often have comments and trailing commas, and each value needs its line."""
    keys: list[str] = []
    previous = ""
    for number, line in enumerate(_without_json_comments(text).split("\n"), 1):
        tokens = _JSON_TOKEN.findall(line)
        for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
            if token in "{[":
                keys.append("")
                if len(keys) > _MAX_JSON_DEPTH:
                    raise Unreadable(f"values are nested more than {_MAX_JSON_DEPTH} deep", number)
            elif not keys or (token[0] == '"' and not token[1:].endswith('"')):
                raise Unreadable("invalid JSON", number)
            elif token in "}]":
                keys.pop()
            elif following == ":":
                keys[-1] = token.strip('"')
            elif token not in ":," and previous in ":,[":
                yield Entry(".".join(filter(None, keys)), _json_value(token), quote(line, token))
            previous = token
    if keys:
        raise Unreadable("invalid JSON: a bracket is never closed", text.count("\n") + 1)


def _without_json_comments(text: str) -> str:
    return _JSON_TOKEN.sub(lambda match: "\n" * match[0].count("\n") if match[0][0] == "/" else match[0], text)


def _json_value(token: str) -> str:
    try:
        return str(json.loads(token))[:MAX_VALUE] if token[0] == '"' else token[:MAX_VALUE]
    except ValueError:
        # An escape that JSON does not have, as in a Windows path, stands as it is written.
        return token.strip('"')[:MAX_VALUE]


def _xml_entries(text: str) -> Iterator[Entry]:
    for line in re.sub(r"(?s)<!--.*?(?:-->|\Z)", "\n", text).split("\n"):
        if match := _XML_SETTING.search(line[:MAX_VALUE]):
            yield Entry(match[1], match[2], quote(line))


_FORMATS: tuple[tuple[str, Callable[[str], Iterable[Entry]]], ...] = (
    (r"\.ya?ml$", _yaml_entries),
    (r"entrypoint[^/]*\.sh$", _script_defaults),
    (r"\.json$", _json_entries),
    (r"\.(?:xml|config)$", _xml_entries),
    (r"\.(?:conf|cfg|vcl)$|^Caddyfile|nginx", proxy_entries),
    (r"\.env$|^\.env(?:\.|$)", _env_entries),
    (r"\.(?:properties|ini|toml)$|^\.env", line_entries),
)
_TEMPLATE_SUFFIX = re.compile(r"\.(?:template|tmpl|tpl|envsubst)$")
_USUAL_NAME = re.compile(
    r"(?:^|/)(?:(?:application|bootstrap|appsettings|ocelot|envoy|traefik|kong|krakend|proxy|gateway|database|dynamic"
    r"|[\w.-]*(?<![st]s)(?<!js)(?<![a-z]\.)config|configuration|settings)(?:[._-][\w.-]*)?"
    r"\.(?:ya?ml|json|properties|toml|ini)|[^/]*\.conf|haproxy\.cfg|Caddyfile|\.env(?:\.\w+)?|(?:web|app)\.config"
    r"|persistence\.xml|[^/]*entrypoint[^/]*\.sh)$|(?:^|/)(?:conf|configs?|etc)/[^/]*\.(?:ya?ml|json|properties|toml|ini)$",
    re.IGNORECASE,
)


def is_configuration(path: str) -> bool:
    """By its name, it configures the service in whose folder it lies."""
    return bool(_USUAL_NAME.search(_TEMPLATE_SUFFIX.sub("", path))) and not path.endswith(".env.test")


def reader_for(path: str) -> Callable[[str], Iterable[Entry]] | None:
    name = _TEMPLATE_SUFFIX.sub("", file_name(path))
    return next((read for pattern, read in _FORMATS if re.search(pattern, name)), None)


def _read(path: str, data: bytes) -> list[Entry]:
    return [entry for entry in (reader_for(path) or line_entries)(decode_text(data)) if entry.value]


CONFIGURATION = FileReader("configuration", list[Entry], _read)
