"""The forms by which code makes a gRPC client, serves gRPC, publishes and consumes. A new form is one line."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from kb.sources.systems.settings import quote

_FORMS = {
    "stub": (
        r"\bNew(\w+)Client\(",
        r"\b(\w+)Grpc(?:Kt)?\.(?:new\w*Stub|\w+Stub\b)",
        r"\b(\w+)(?:Stub\(|::Stub\.new|::NewStub\(|Client::(?:connect|new)\()",
        r"\b(?:new |AddGrpcClient<)(?:[\w.\\]*[.\\])?(\w+)Client[(>]",
        r"\bnew (?:[\w.]*\.)?(\w+)\([^()]*, *(?:grpc\.)?credentials\.",
        r"\b\w+\.(?!New[A-Z])(\w+Service)Client\b",
        r"\bgetService<\w+>\([\"'](\w+)",
    ),
    "server": (
        r"\bRegister(\w+)Server\(",
        r"\badd_(\w+)Servicer_to_server\(",
        r"\b(\w+?)(?:Coroutine)?ImplBase\b",
        r": *(?:[\w.]*\.)?(\w+)\.\w+Base\b",
        r"\baddService\((?:[\w.]*\.)?(\w+)(?:\.service\b|Service,)",
        r"\b(\w+)(?:Server::new\(|::Service\b)",
    ),
    "names": (r"\(Service(?:s|Names?|Ids?)?\.([A-Z][A-Z_]+),",),
    "gateway": (r"@EnableZuulProxy\b",),
    "publishes": (
        r"\b(?:[bB]asic_?[pP]ublish|[pP]ublish|[pP]roduce)(?:Message|_?[eE]vent)?(?:Async|WithContext)?\(",
        r"\b(?:sendToQueue|convertAndSend)\(",
        r"(?:[pP]roducer|[kK]afkaTemplate|rabbitTemplate|[sS]treamBridge)\w*\.(?:send|Send|emit)\w*\(",
        r"\b(?:Kafka(?:Producer|Template)|ProducerRecord|ProducerMessage|New\w*Producer|ProducerBuilder|FutureProducer)\b",
        r"\bkafka\.(?:producer\(|NewWriter\(|Writer\{)|@(?:Outgoing|SendTo|Output)\(",
    ),
    "consumes": (
        r"\b(?:basic_?[cC]onsume|BasicConsume|[cC]onsume|(?:Queue|Chan)Subscribe|ConsumePartition)(?:Async)?\(",
        r"(?:[cC]onsumer|\bnc|\bjs|[nN]ats|[bB]us|[cC]lient|[cC]hannel|\bstan)\w*\.[sS]ubscribe\w*[(<]",
        r"@(?:(?:Kafka|Rabbit|Jms|Stream|Sqs)Listener|Incoming|EventPattern|MessagePattern)\b",
        r"\b(?:KafkaConsumer|New\w*Consumer(?:Group)?|ConsumerBuilder|StreamConsumer|\w*MessageListenerContainer)\b",
        r"\bkafka\.(?:consumer|NewReader)\(|\.AddSubscription<|: *IConsumer<",
        r"\[Topic\(|\bextends \w*Listener<|\b(?:StartConsum\w+|NewReceiver\w*|[rR]eceive_?[mM]essages?)\(",
    ),
}
# Trying every form at every character would be slow, so they are tried only on lines with one of these.
_HINTS = (
    *("client", "stub", "server", "service", "base", "credentials"),
    *("publish", "produce", "consum", "subscri", "send", "receive", "listener", "kafka", "topic"),
    *("@enablezuul", "@outgoing", "@output", "@incoming", "pattern("),
)
_PATTERNS = {role: re.compile("|".join(forms)) for role, forms in _FORMS.items()}
_TOPIC_ARGUMENT = re.compile(
    r"""\b(?:[tT]opics?|queues?|routing_?[kK]ey|subject|destination)\s*[=:]\s*[\[{]?\s*(?:["']([^"']+)|&?([\w.]+))"""
)
_FIRST_ARGUMENT = re.compile(
    r"""(?:<[^()]*>)?\(?\s*(?:ctx,\s*|["']{2},\s*|\[|(?:listOf|\w+\.(?:of|asList|singleton\w*))\()?"""
    r"""(?:["']([^"']+)|([\w.]+)\s*[,)\]])"""
)
# These take the name of a component before the topic.
_THROUGH_DAPR = re.compile(r"\[Topic\(|[pP]ublish_?[eE]vent")
_DAPR_COMPONENT = re.compile(r"""^\s*(?:ctx,\s*)?[\w."'-]+,""")
_IMPORT = re.compile(r"\s*(?:import|using|from|use)\s[^(]*$")
_MAX_LINE = 400


class Signal(Struct, frozen=True, array_like=True):
    # "stub", "server", "names", "gateway", "publishes" or "consumes".
    role: str
    # The service, or the topic. A topic that a constant holds appears as `${name}`.
    subject: str
    line: str


def may_signal(text: str) -> bool:
    lines = text.split("\n")
    return any(pattern.search(lines[row][:_MAX_LINE]) for row in _hinted_rows(lines) for pattern in _PATTERNS.values())


def read_signals(lines: list[str], is_code: Callable[[int, int], bool]) -> Iterator[Signal]:
    """`lines` have NULs in place of comments. `is_code` tells whether a row and column lie outside every string."""
    for row in _hinted_rows(lines):
        line = lines[row][:_MAX_LINE]
        for role, pattern in _PATTERNS.items():
            for match in pattern.finditer(line):
                if is_code(row, match.start()) and not _IMPORT.match(line):
                    following = " ".join([line[match.end() :], *lines[row + 1 : row + 4]])[:_MAX_LINE]
                    if _THROUGH_DAPR.search(match[0]):
                        following = _DAPR_COMPONENT.sub("", following)
                    subject = next(filter(None, match.groups()), None) or _topic(following)
                    yield Signal(role, subject, quote(max(line.split("\0"), key=len), match[0]))


def _hinted_rows(lines: list[str]) -> list[int]:
    text = "\n".join(lines).lower()
    rows = set()
    for hint in _HINTS:
        row = 0
        for before in text.split(hint)[:-1]:
            row += before.count("\n")
            rows.add(row)
    return sorted(rows)


def _topic(arguments: str) -> str:
    match = _TOPIC_ARGUMENT.search(arguments.partition(")")[0]) or _FIRST_ARGUMENT.match(arguments)
    if match is None:
        return ""
    return match[1] or f"${{{match[2].rpartition('.')[2]}}}"
