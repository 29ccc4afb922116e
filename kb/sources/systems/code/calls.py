"""Tells what a string is for, from the function that receives it and the name that it is given."""

import re

from kb.sources.names import words
from kb.sources.systems.addresses import asks_for_address, is_inbound
from kb.sources.systems.code.literals import INDEX, Literal
from kb.sources.systems.settings import UNKNOWN, is_variable, variables_in

_ONLY_SHOWS = re.compile(
    r"(?:^|[.:@>]|new)(?:log\w*|print\w*|fprint\w*|puts|writeline|debug|info|warn\w*|error\w*|fatal\w*|panic|trace"
    r"|\w*exception|\w*error|require|import|redirect\w*|startswith|hasprefix|contains|includes|equals|replace\w*"
    r"|location\.\w+|\w*origins?|\w*mapping|operation|info|server|license|contact)$",
    re.IGNORECASE,
)
_DISCOVERS = re.compile(
    r"(?:getInstances|getNextServerFromEureka|balancer\w*\.choose|invoke_?method\w*|CreateInvokeHttpClient"
    r"|invoker\.invoke)$",
    re.IGNORECASE,
)
_DAPR_APP = re.compile(r"(?:dapr|service_?app)_?id$", re.IGNORECASE)
_DAPR_COMPONENT_KEY = re.compile(r"(?:pub_?sub|store|binding)(?:_?name)?$|component_?name$", re.IGNORECASE)
_DAPR_COMPONENT_CALL = re.compile(
    r"(?:publish_?event|(?:get|save|delete)_?(?:bulk_?)?state\w*|invoke_?binding|topic|pubsub\.\w+|state\.\w+"
    r"|binding\.send)(?:async)?$",
    re.IGNORECASE,
)
_SERVICE_CONSTANT = re.compile(r"(?:^|_)(?:SERVICE|SERVER|APP(?:LICATION)?)(?:(?:_[A-Z]+)?_NAME|_ID)?$")
_CONNECTS = re.compile(
    r"(?:connect\w*|dial\w*|createclient|for(?:address|target)|insecure_channel|redis|(?<!with)client|sethost\w*|cluster)$",
    re.IGNORECASE,
)
_REQUESTS = re.compile(
    r"(?:^|[.:>]|new)(?:get|post|put|patch|delete|head|fetch|request|newrequest|urlopen|exchange|uri|url|baseurl"
    r"|axios|create|send|ajax|curl_init|httprequest|websocket|target)"
    r"(?:for\w+|async|(?:from|as)?json\w*|string\w*|withcontext|_form|form)?$",
    re.IGNORECASE,
)
_SERVES = re.compile(r"^@|^\$?(?:\w*[rR]oute[rs]?|\w*[aA]pp|[reg]|mux|server|group|bp|fastify)?(?:\.|::|->)\w+$")
_TOPIC_KEY = re.compile(
    r"(?:topics?|queue|exchange|subject|destination|routing_key)(?:_name)?$|^(?:topic|queue)_(?!group)"
)
_METHODS = ("get", "post", "put", "patch", "delete")
_PATH = re.compile(rf"(?P<base>\w+://[^/]*|(?:\$\{{[^}}]*\}}|{UNKNOWN}|:)*)(?P<path>/?[A-Za-z][^\s?#]*)(?:[?#].*)?")


def is_worth_keeping(literal: Literal) -> bool:
    value = literal.value
    if not value or "\n" in value or _ONLY_SHOWS.search(literal.callee):
        return False
    if any(map(is_inbound, (literal.key, *variables_in(value)))):
        return False
    if " " in value:
        return bool(re.match(r"(?:\w[\w ]*=[^=]*[; ])*(?:host|server|data source)=", value, re.IGNORECASE))
    is_located = re.search(r"://|:\d\d|@tcp\(|=.*;", value)
    is_for_dapr = _DAPR_COMPONENT_KEY.search(literal.key) or _DAPR_COMPONENT_CALL.search(literal.callee)
    is_named = is_for_dapr or _SERVICE_CONSTANT.search(literal.key)
    return bool(is_located or is_named or host_key(literal) or names_a_topic(literal.key) or requested_path(literal))


def host_key(literal: Literal) -> str:
    """A key that says that the value is a host, if the code around it says so."""
    if is_discovery(literal):
        return "host"
    if literal.callee == INDEX or is_variable(literal.value):
        return ""
    if keys := [key for key in (literal.default_of, literal.key) if asks_for_address(key)]:
        return keys[0]
    return f"{literal.callee}.host" if _CONNECTS.search(literal.callee) and not literal.key else ""


def is_discovery(literal: Literal) -> bool:
    # Dapr's clients take a context or an HTTP method before the app's id.
    line = re.sub(r"(?<=\()(?:ctx|HttpMethod\.\w+), *", "", literal.line.replace("'", '"'))
    is_first = f'("{literal.value}"' in line
    return bool((is_first and _DISCOVERS.search(literal.callee)) or _DAPR_APP.search(literal.key))


def is_request(literal: Literal) -> bool:
    return bool(_REQUESTS.search(literal.callee) or _CONNECTS.search(literal.callee))


def names_a_topic(key: str) -> bool:
    return bool(_TOPIC_KEY.search("_".join(words(key))))


def requested_path(literal: Literal) -> tuple[str, str] | None:
    """What comes before the path of an HTTP request, and that path."""
    match = _PATH.fullmatch(literal.value)
    if match is None or "/" not in match["path"]:
        return None
    if match["base"] or (_REQUESTS.search(literal.callee) and not _SERVES.search(literal.callee)):
        return match["base"], match["path"]
    return None


def http_method(literal: Literal) -> str | None:
    name = words(re.split(r"[.:>]", literal.callee)[-1])
    return name[0].upper() if name and name[0] in _METHODS else None
