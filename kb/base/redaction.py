"""Hides credentials in a line of code or configuration, before it enters a git object."""

import re

MASK = "***"

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|signature|sig|auth|key)(?![a-z])[\w.-]{0,40}+"
    # But not the address of a service by such a name, nor its host with a port.
    r"(?<!url)(?<!uri)(?<!host)(?<!addr)(?<!address)(?<!endpoint)(?!:\d{2,5}\b)"
)
# Each hides its one group.
_SECRETS = tuple(
    re.compile(pattern)
    for pattern in (
        r"://([^\s\"'@/:]*:[^\s\"']*)@(?=[\w$\[{])",
        r"://([\w.%-]{16,})@",
        r"[\w.-]:([^\s\"'/@]+)@(?:tcp|unix)\(",
        r"thin:\w+/([^\s@]+)@",
        rf"(?i){_SECRET_NAME}\\?[\"']?\s*(?::=|=>|[:=,])\s*\\?\"([^\"]+)",
        rf"(?i){_SECRET_NAME}[\"']?\s*(?::=|=>|[:=,])\s*'([^']+)",
        rf"(?i){_SECRET_NAME}[\"']?\s*[:=]-?\s*([^\s\"';&,>=][^\s\"';&,]*)",
        r"(?i)(?:--(?:requirepass|password|token)|Bearer|Basic)\s+([^\s\"']+)",
        r"\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_]|AIza|eyJ)[\w.-]{16,})",
        r"hooks\.slack\.com/services/([\w/]+)",
    )
)


def redact(line: str) -> str:
    for secret in _SECRETS:
        line = secret.sub(_masked, line)
    return line


def matches_redacted(redacted: str, line: str) -> bool:
    """Whether the line could be the one that the text was taken from."""
    position = 0
    for part in redacted.split(MASK):
        if (position := line.find(part, position)) < 0:
            return False
        position += len(part)
    return True


def _masked(found: re.Match[str]) -> str:
    return found.string[found.start() : found.start(1)] + MASK + found.string[found.end(1) : found.end()]
