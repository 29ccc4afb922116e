"""Rewrites paths so that they name no person: relative inside the project, and from `~` inside a home folder."""

import os
import re
from collections.abc import Sequence

# As typed, escaped once or twice for JSON, or percent-encoded.
_SLASH = r"(?:\\{0,2}/|\\{1,4}|%2[Ff]|%5[Cc])"
_DRIVE = r"[A-Za-z](?::|%3[Aa])"
# A path may follow an escaped line break, an encoded letter, a colour code or a compiler's flag.
_START = r"(?=[/\\%A-Za-z])(?:(?<![\w.~*\])}>-])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\s-[A-Za-z])|(?<=\dm)|(?<=[>\]]))"
_END = r"(?![\w-]|\.\w)"
_MOUNT = (
    rf"(?:{_SLASH}?{_DRIVE}|(?:{_SLASH}(?:mnt|cygdrive))?{_SLASH}[a-zA-Z](?={_SLASH}[Uu]sers)"
    rf"|{_SLASH}{{1,2}}wsl(?:\$|\.localhost){_SLASH}[\w.-]{{1,40}}+|{_SLASH}(?:var|usr|export|mnt|private|host_mnt)"
    rf"|{_SLASH}System{_SLASH}Volumes{_SLASH}Data)"
)
_WORD = r"[\w$](?:[\w$@'~+-]|\.(?=\w)){0,63}(?<!')"
_USER = rf"{_WORD}(?:(?:(?: |%20)[^\W\d_a-z][\w.'-]{{0,30}}+){{1,2}}(?={_SLASH}))?"
_HOMES = (
    rf"{_MOUNT}?{_SLASH}(?:home|Users){_SLASH}{_USER}",
    rf"{_SLASH}?{_DRIVE}{_SLASH}(?i:users|Documents and Settings){_SLASH}{_USER}",
    rf"{_MOUNT}{_SLASH}users{_SLASH}{_USER}",
    rf"(?:/var|/private/var)?(?:\\?/|%2[Ff])root{_END}(?!>)",
)
# Tools name a folder after a project's path, with hyphens for its slashes.
_SLUG = r"(?:(?<![\w-])(?:[A-Za-z]-|-mnt-[a-z])?-(?:Users|home)|(?<=projects[/\\])(?:[a-z]-)?(?:Users|home))-\w+"
# The shell's way to name someone's home folder.
_NAMED_HOME = rf"(?:(?<![\w/\\~.-])|(?<=\\[nrt])|(?<=\s-[A-Za-z]))~(?=[^\W\d]){_WORD}(?={_SLASH})"
# A web address may have a page called home, so only those of editors and development servers count.
_HOME_IN_URL = r"(vscode-remote://[^/\s]{1,200}+|://file|/@fs)(?:/[A-Za-z]:)?/(?:home|Users)/[\w.-]+"


class PrivatePaths:
    def __init__(self, project_folders: Sequence[str]) -> None:
        own = [home for name in ("HOME", "USERPROFILE") if _parts(home := os.environ.get(name, ""))]
        self._home = re.compile(f"{_START}(?:{'|'.join([*(_spelled(home) + _END for home in own), *_HOMES])})")
        own_slugs = [rf"(?<![\w-]){re.sub(r'[^A-Za-z0-9]', '-', home)}(?!\w)" for home in own if len(_parts(home)) > 1]
        self._slug = re.compile("|".join([*own_slugs, _SLUG]))
        spellings = {spelling for folder in project_folders for spelling in (folder, self._home.sub("~", folder))}
        folders = sorted((folder for folder in spellings if _parts(folder) not in ([], ["~"])), key=len, reverse=True)
        any_folder = "|".join(map(_spelled, folders))
        self._project = re.compile(
            rf"(?:file://|(?<![\w/])(?=~)|{_START})(?:{any_folder}){_END}({_SLASH}++(?=[\w.*@\[$]))?"
            if folders
            else "(?!)"
        )

    def shorten(self, text: str) -> str:
        return re.sub(r"(?<![^\n])[^\n/\\%-]*+[/\\%-].*", lambda line: self._in_line(line[0]), text)

    def _in_line(self, line: str) -> str:
        if "/" in line or "\\" in line or "%" in line:
            line = re.sub(_NAMED_HOME, "~", line) if "~" in line else line
            line = self._project.sub(lambda found: "" if found[1] else ".", line)
            line = re.sub(_HOME_IN_URL, r"\1/~", self._home.sub("~", line))
        return self._slug.sub("~", line)


def _parts(folder: str) -> list[str]:
    return re.findall(r"[^/\\]+", folder)


def _spelled(folder: str) -> str:
    """A pattern for the folder, however its slashes and spaces are written."""
    first, *rest = (re.escape(part).replace(r"\ ", r"(?:\\? |%20)") for part in _parts(folder))
    if re.fullmatch("[A-Za-z]:", first):
        drive = rf"{_SLASH}?{first[0]}(?::|%3A)|(?:/mnt)?/{first[0]}"
        return f"(?i:{_SLASH.join([f'(?:{drive})', *rest])})"
    return _SLASH.join([first, *rest] if folder[0] not in "/\\" else ["", first, *rest])
