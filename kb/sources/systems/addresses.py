"""Finds the hosts in a value: URLs, connection strings, `host:port`, and a bare name under a key that asks for one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.sources.names import words
from kb.sources.systems.settings import MAX_VALUE, UNKNOWN, is_variable
from kb.sources.systems.technologies import Technology, technology_named, technology_on_port

_HOST = rf"[A-Za-z0-9{UNKNOWN}][\w.{UNKNOWN}-]*"
_PORT = rf"(?::(?P<port>[\d{UNKNOWN}]+|%[ds]|\{{\w*\}})?)?"
_HOST_AND_PORT = re.compile(rf"(?P<host>{_HOST}){_PORT}(?P<path>/\S*)?")
_URL = re.compile(
    r"(?<![\w+.:-])(?P<scheme>[A-Za-z][\w+.:-]{0,40}):///?(?:[^\s/@]*@)?(?P<hosts>[^\s/?;\"'#]+)(?P<path>/[^\s\"',;]*)?"
)
_CONNECTION_STRINGS = (
    re.compile(
        # With nothing after it, a data source is a file.
        rf"(?:^|[;\s])(?:host|server|data source(?=.*;.)|addr(?:ess)?|mysql:host|pgsql:host)="
        rf"(?:tcp:)?(?P<host>{_HOST}){_PORT}",
        re.IGNORECASE,
    ),
    re.compile(rf"@tcp\((?P<host>{_HOST}){_PORT}\)"),
    re.compile(rf"^jdbc:oracle:\w+:@/*(?P<host>{_HOST}){_PORT}"),
)
_THROUGH_DAPR = re.compile(r"^\S*/v1\.0/invoke/([\w.-]+)/method/")
_NO_CONNECTION = re.compile(r"file|classpath|unix|php|s3|gs|git.*|ssh|sqlite.*|.*h2.*|.*hsqldb.*|chrome.*|app|webpack")
_ADDRESS_WORD = re.compile(r"servers?|brokers?|dsn|upstream|backend|target|nodes|conn(?:ect(?:ion)?)?|points")
_ADDRESS_ENDING = re.compile(
    r"(?:hosts?|hostname|addrs?|address(?:es)?|ur[il]s?|endpoints?|connectionstring|serviceid)$|^connectionstrings"
)
# Such keys say who may call, or how the service is known to others.
_INBOUND_KEY = re.compile(
    r"cors|origin|allowed|advertis|listeners?$|listen_?addr|bind_?addr|redirect|callback|no_?proxy|whitelist|trusted"
    r"|virtual_?host(?!s\.routes\.)|audience|xmlns|schema$|namespace|licen[sc]e|contact(?!.?(?:point|s))|terms|homepage|href|swagger"
    r"|aspnetcore_urls|applicationurl|instance[._]hostname|docs?[._-]?(?:url|link)|logo|icon|avatar"
    r"|(?:api|app|web)client$|^(?:client|site|public)_?(?:base_?)?url$",
    re.IGNORECASE,
)
_LOCAL = re.compile(r"localhost|127\.[\d.]+|0\.0\.0\.0|host\.docker\.internal")
_CLUSTER_SUFFIX = re.compile(rf"\.[\w{UNKNOWN}-]+\.svc(?:\..*)?$|\.service\.consul$|\.default$|\.{UNKNOWN}$")
_NOT_A_SYSTEM = re.compile(
    r"(?:^|\.)(?:example\.\w+|w3\.org|schema\.org|json-schema\.org|xmlsoap\.org|apache\.org|springframework\.org"
    r"|opensource\.org|wikipedia\.org|stackoverflow\.com|aka\.ms|purl\.org|example|test|invalid|localhost)$"
    r"|^(?:docs?|schemas?|www|fonts|cdn\w*|learn|developers?|help|support|wiki|go)\.|^(?:github|gitlab)\.com$"
    r"|^(?:your|my)[-_.]|^[\d.]+$|^(?:host|hostname|server|domain|url|foo|bar|true|false|none|null|changeme|dummy)$"
    r"|^(?:https?|wss?|mailto|tel|data|blob|urn|file)$"
)


class Address(NamedTuple):
    host: str
    port: str = ""
    path: str = ""
    technology: Technology | None = None
    # Its form alone shows it to be an address. A bare word may be anything.
    explicit: bool = True

    @property
    def is_local(self) -> bool:
        return bool(_LOCAL.fullmatch(self.host))

    @property
    def could_be_a_system(self) -> bool:
        plain = re.fullmatch(r"[a-z][a-z0-9_.-]*[a-z0-9]", self.host)
        return bool(plain) and not self.is_local and not _NOT_A_SYSTEM.search(self.host)


def asks_for_address(key: str) -> bool:
    parts = [word for word in words(key) if not word.isdigit()]
    if parts[-1:] == ["service"]:
        return technology_named(key) is not None
    return bool(parts and (_ADDRESS_WORD.fullmatch(parts[-1]) or _ADDRESS_ENDING.search("".join(parts))))


def is_inbound(key: str) -> bool:
    return bool(_INBOUND_KEY.search(key))


def addresses_in(key: str, value: str) -> list[Address]:
    if is_inbound(key):
        return []
    value = value[:MAX_VALUE].strip()
    value = _THROUGH_DAPR.sub(r"http://\1/", value)
    found = list(_urls(value)) or list(_connection_strings(value)) or list(_plain(key, value))
    return [
        address._replace(
            host=_CLUSTER_SUFFIX.sub("", address.host).rstrip("."),
            technology=address.technology or technology_named(key) or technology_on_port(address.port),
        )
        for address in found
    ]


def _address(match: re.Match[str]) -> Address:
    return Address(match["host"], match["port"] or "", match.groupdict().get("path") or "")


def _urls(value: str) -> Iterator[Address]:
    for url in _URL.finditer(value) if "://" in value else ():
        if _NO_CONNECTION.fullmatch(url["scheme"]):
            continue
        for part in url["hosts"].split(","):
            match = _HOST_AND_PORT.fullmatch(part.rstrip(f"){UNKNOWN}") or part)
            if match and not is_variable(match["host"]):
                host = match["host"].lower()
                yield Address(host, match["port"] or "", url["path"] or "", technology_named(url["scheme"]))


def _connection_strings(value: str) -> Iterator[Address]:
    return (_address(match) for pattern in _CONNECTION_STRINGS for match in pattern.finditer(value))


def _plain(key: str, value: str) -> Iterator[Address]:
    for part in re.split(r"[,;]\s*", value):
        if "://" in part:
            continue
        if not (match := _HOST_AND_PORT.fullmatch(part.rpartition("@")[2] if ":" in part else part)):
            continue
        address = _address(match)
        if len(address.port) > 1 and address.port.isdigit() and "image" not in key.lower():
            yield address
        elif asks_for_address(key):
            yield address._replace(explicit=bool(address.port))
