"""Hides what is a credential by where it stands. Unlike a line of configuration, prose must stay readable."""

import re

from kb.base.redaction import IN_DATABASE_LOGINS, IN_WEBHOOKS, MASK, hide

# A key that was cut off has no end line.
_PRIVATE_KEY = re.compile(
    r"-{0,5}BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-*+"
    r"(?:(?:[\s>\"',+#]|\\[nr])*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+|[A-Za-z0-9+/=]{16,}+))*+"
    r"(?:[\w\s+/=\\>\"',#]{0,80}+-+END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-*)?"
)
_ARGUMENT = r"[\"']?([^\s\"'$][^\s\"']*)"
_PLACES = (
    r"://([^\s\"'@/:]{0,200}+:(?!\d+/)[^\s\"']{1,200}|[^\s\"'@/:]{16,200})@(?=[\w$\[{])",
    *IN_DATABASE_LOGINS,
    *IN_WEBHOOKS,
    rf"curl\b.{{0,300}}?\s(?:-u|--user)[ =]?[\"']?[^\s:]{{0,100}}:{_ARGUMENT}",
    rf"mysql\w{{0,8}} .{{0,200}}?(?<=\s)-p{_ARGUMENT}",
    rf"sshpass -p ?{_ARGUMENT}",
    rf"docker login.{{0,200}}? -p ?{_ARGUMENT}",
    rf"redis-cli.{{0,200}}? -a {_ARGUMENT}",
    r"ookie[\"']?: ?[\"']?([\w.-]{1,100}=[^\n\"'`]+)",
    r" '(?i:(?<=identified by ')|(?<=with password '))([^'\n]{1,200})'",
)
_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|credentials?|sig(?:nature)?|auth(?:orization)?|key|bearer)"
)
_CAPITALS = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_VALUE = re.compile(
    r"(?P<suffix>(?:[_-]?(?i:key|base|value|hash|prod|dev|test|\d{1,2})){0,2})(?:\\?[\"'`]|\*\*)?\]?"
    r"(?P<link>(?:: ?(?:str|string|String))?[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:)(?:\*\*(?!\*))?|>(?=[^<\s]{1,200}</))"
    r"[ \t]{0,20}"
    r"|(?: (?:for|of|on|to)(?: [\w.@*-]{1,40}){1,3}?)? (?:is|was|to|should be|will be)(?: now| still)?:? | )"
    r"(?P<scheme>\\?[\"']?(?i:bearer|basic|token) )?"
    r"(?:\\?(?P<mark>[\"'`])(?P<quoted>(?:(?!\\?(?P=mark)).){1,300}+)\\?(?P=mark)"
    r"|[\"'`]?(?P<bare>(?:[^\s\"'`\\&<]|&(?!\w{1,40}=|&))++))"
)
_STRONG_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|[_-]pass|[_-]pwd|secret|(?:api|access|secret|private|signing|encryption|master"
    r"|license|account|auth)[_ -]?key|(?:api|access|auth|refresh|bot|session)[_ -]?token)$"
)
_STAND_IN = re.compile(
    r"[$<{%\[(*~/]|&(?:\[|str\b)|\.{1,3}(?:/|$)|\w+://|(?i:(?:true|false|null|none|nil|undefined|str|string|bytes|int|bool|any"
    r"|required|optional|redacted|password|secret|token|await|new|self|x+)\W*$|your[_ -])"
)
_CODE = re.compile(r"[&!]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+(?:[(\[].*)?")


def hide_named_secrets(text: str) -> str:
    text = hide(_PLACES, _PRIVATE_KEY.sub(MASK, text) if "PRIVATE KEY" in text else text)
    kept, done, lowered = [], 0, text.translate(_CAPITALS)
    read = 0
    for name in _NAME.finditer(lowered):
        if name.start() < read or not (found := _VALUE.match(text, name.end())):
            continue
        group = "quoted" if found["quoted"] else "bare"
        value = found[group] if found["quoted"] else found[group].rstrip(".,;:)]}")
        if _is_secret(text[max(0, name.start() - 40) : name.end()], found, value):
            kept += [text[done : found.start(group)], MASK]
            read = done = found.start(group) + len(value)
        elif len(value) > 300:
            read = found.end() - 300
    return "".join(kept) + text[done:]


def _is_secret(lead: str, found: re.Match[str], value: str) -> bool:
    """`lead` ends with the name."""
    name = re.split(r"[^\w-]", lead)[-1]
    if len(value) < 3 or (_STAND_IN.match(value) and not _looks_made_up(value, strictly=True)):
        return False
    if re.search(r"(?i)(?:by|com|sur)pass$|(?:mon|hot|don|tur)key$|^(?:OLD)?PWD$", name) and name != "Pwd":
        return False
    # A test's verdict, or an option that is only named.
    if (name == "PASS" and ":" in found["link"]) or (name.startswith("--") and found[0].startswith("` ")):
        return False
    is_strong = bool(_STRONG_NAME.search(lead.lower()))
    link = found["link"].strip()
    if found["scheme"] or name.lower() == "bearer":
        return len(value) >= 8 and bool(re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]|=$", value)) and "(" not in value
    if not link:
        if name.startswith("--") and (is_strong or name.endswith("token")):
            return not value.startswith("-") and not re.fullmatch("flag|option|and|or|is|to|for|[A-Z_]+", value)
        return (is_strong or name.lower() == "token") and len(value) >= 7 and _looks_made_up(value)
    if link[0].isalpha():
        is_named = is_strong or name.lower() == "token"
        is_quoted = found["mark"] in ('"', "'") and "pass" in name.lower()
        return is_named and (is_quoted or _looks_made_up(value) or (value.isdigit() and "pass" in name.lower()))
    is_variable = name.isupper() and link == "=" and bool(re.search("(?:_KEY|TOKEN|AUTH|CREDENTIALS?|PASS)$", name))
    if not is_strong and not is_variable:
        if name.lower().endswith("key") and not re.fullmatch("[?&]key", lead[-4:]):
            return len(value) >= 16 and _looks_made_up(value) and not re.search("[:/ ]", value)
        return len(value) >= 8 and _looks_made_up(value)
    if found["quoted"] and found["mark"] != "`":
        return not re.fullmatch("[A-Z]+(?:_[A-Z]+)+", value) and (" " not in value or "pass" in name.lower())
    if _CODE.fullmatch(value) and not _looks_made_up(value):
        return _is_plain_setting(found, value)
    return True


def _is_plain_setting(found: re.Match[str], value: str) -> bool:
    """Whether a word after a secret's name is its value, and neither a variable nor the start of a sentence."""
    if re.search(r"(?i)[.(\[]|pass|secret|key|token", value):
        return False
    after = found.string[found.end() : found.end() + 2]
    if found["link"] == "=":
        return not (found["bare"] or "").endswith((",", ")"))
    return value == found["bare"] and ":" in found["link"] and after[:1] in ("", "\n", "\r") and value.islower()


def _looks_made_up(value: str, *, strictly: bool = False) -> bool:
    """Letters with digits or signs, as no word, call, version or file name has them."""
    if strictly:
        return bool(re.fullmatch(r"[$%*](?![A-Z_\d]+$)(?=.*\d)(?=.*[A-Za-z])[^\s(){}*/]{6,}", value))
    if re.search(r"\s|^v?\d+(?:\.\d+)+|^[\w.]+[(\[]|^[\w/-]+\.[a-z]{1,4}(?::\d+)?$|^\d+-?[a-z]{1,7}$|\*\*\*", value):
        return False
    if re.fullmatch(r"(?i)(?:base|sha|[hre]s|aes|utf|u?int|oauth|ed|argon|pbkdf|md|rsa)-?\d+(?:-?[a-z]+)?", value):
        return False
    has_sign = re.search(r"\w[!@#$%^&*+]+\w", value)
    return len(value) >= 5 and bool(re.search("[A-Za-z]", value) and (re.search(r"\d", value) or has_sign))
