"""Reads where nginx, Apache, HAProxy, Caddy and Varnish send requests. HOCON shares their suffix, so it is read too."""

import re
from collections.abc import Iterator

from kb.sources.systems.settings import MAX_VALUE, Entry, quote

_COMMENT = re.compile(r"(?:^|\s)(?:#|//\s).*")
_FORWARD = re.compile(
    r"(?:^|[\s{;])(?:(?:proxy|grpc|fastcgi|uwsgi|memcached)_pass|reverse_proxy|php_fastcgi|ProxyPass|BalancerMember)\s+"
    r"((?:\$\{[^}]*\}|\{\$[^}]*\}|[^;{])+)"
)
_REWRITE = re.compile(r"^\s*RewriteRule\s+\S+\s+\"?([^\s\"]+)\"?\s+\[(?:\w+,)*P[],]")
_SERVER = re.compile(r"(?:^|[\s{;])server\s+(?:[\w-]+\s+(?=\S+:[\d$]))?([\w$][^\s;]*)")
_GROUP = re.compile(r"(?:^|\s)upstream\s+([\w.-]+)")
_VARIABLE = re.compile(r"""(?:^\s*set\s+\$(?=\w+\s)|^\s*\.?(?=[\w.-]+\s*=))([\w.-]+)\s*=?\s*["']?([^\s"';]+)""")


def proxy_entries(text: str) -> Iterator[Entry]:
    lines = [_COMMENT.sub("", line[:MAX_VALUE]) for line in text.split("\n")]
    groups = {match[1] for line in lines if (match := _GROUP.search(line))}
    for line in lines:
        targets = [target for match in _FORWARD.finditer(line) for target in match[1].replace('"', "").split()]
        for target in targets + _SERVER.findall(line) + _REWRITE.findall(line):
            is_group = target in targets and target.rpartition("://")[2].partition("/")[0] in groups
            if target[0] not in "/@*" and "=" not in target and not is_group:
                yield Entry("upstream", target, quote(line))
        if variable := _VARIABLE.search(line):
            yield Entry(variable[1], variable[2], quote(line))
