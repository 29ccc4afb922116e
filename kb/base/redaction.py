"""Hides credentials in a line of code or configuration, before it enters a git object.

A password can look like anything, so this goes by where it stands, and would rather hide too much.
Prose has to stay readable, and is left to `privacy`.
"""

import re

MASK = "***"
TOKEN_PREFIX = "gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_]|AIza"
# The one group of each is a credential, in code and in prose alike.
IN_WEBHOOKS = (r"/bot(\d+:[\w-]+)", r"(?:/webhooks/\d+|hooks\.slack\.com/services)/([\w/-]+)")
IN_DATABASE_LOGINS = (r":(?<=[\w.-]:)([^\s\"'/@]{1,200})@(?:tcp|unix)\(", r"thin:\w{1,200}/([^\s@]{1,200})@")

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|signature|sig|auth(?:orization)?|cookie|key)"
    r"(?-i:(?![a-z]))[\w.-]{0,40}+"
    # But not the address of a service by such a name, nor its host with a port.
    r"(?<!url)(?<!uri)(?<!host)(?<!addr)(?<!address)(?<!endpoint)(?!:\d{2,5}\b)"
)
# Each hides its one group.
_TOKENS = (
    rf"\b((?:AKIA|ASIA)[A-Z0-9]{{16}}|(?:{TOKEN_PREFIX}|eyJ)[\w.-]{{16,}})",
    # A long segment of a path that has digits, unless it is words joined by hyphens.
    r"(?<!/)/((?=[\w-]*\d)(?![a-z]+(?:[-_][a-z]+\d?|[-_]v?\d{1,2})+(?![\w-]))[\w-]{20,}+)(?!\.)",
    *IN_WEBHOOKS,
)
_PLACES = (
    r"://([^\s\"'@/:]*:[^\s\"']*|[^\s\"'@/]+)@(?=[\w$\[{])",
    *IN_DATABASE_LOGINS,
    r"[?&][\w.-]+=([^\s\"'`&]+)",
    rf"(?i){_SECRET_NAME}\\?[\"']?\s*(?::=|=>|[:=,])\s*\\?\"([^\"]+)",
    rf"(?i){_SECRET_NAME}[\"']?\s*(?::=|=>|[:=,])\s*'([^']+)",
    r"(?i)(?:--(?:requirepass|password|token|user)|\s-[uap]|\bBearer|\bBasic|:\s*Token)[\s=]+([^\s\"']+)",
    rf"(?i){_SECRET_NAME}[\"']?\s*[:=]-?\s*([^\s\"';&,>=(][^\s\"';&,(]*)",
    # Text that follows other text among arguments, as a password follows its user's name. An address may stay.
    r"[\"'],\s*[\"'](?!/|\w+://|[\w.-]+:\d+[\"'])([^\"']+)(?=[\"']\s*(?:[,)\]]|$))",
)


def redact(line: str) -> str:
    return hide((*_PLACES, *_TOKENS), line)


def redact_tokens(text: str) -> str:
    """Only what is a credential wherever it stands. For a route, which must stay recognisable."""
    return hide(_TOKENS, text)


def hide(patterns: tuple[str, ...], text: str) -> str:
    """Masks the one group of each pattern."""
    for pattern in patterns:
        text = re.sub(pattern, _masked, text)
    return text


def _masked(found: re.Match[str]) -> str:
    return found.string[found.start() : found.start(1)] + MASK + found.string[found.end(1) : found.end()]
