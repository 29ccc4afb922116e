"""`kb profile`: brings the profile's file up to date, around whatever a person wrote in it."""

import re
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from kb.agents.runtime import Runtime
from kb.base.errors import KbError, Unreadable
from kb.base.files import replace_file
from kb.base.progress import Progress, silently
from kb.base.text import decode_as_saved, encode_as_saved, unix_lines
from kb.portfolio.folder import portfolio_folder, writing
from kb.portfolio.marked_lines import key_for, merged, without_marks
from kb.portfolio.projects import Portfolio, read_portfolio
from kb.portfolio.skills import skills_of
from kb.portfolio.statements import profile_lines
from kb.portfolio.wording import Wording, model_keys, word_highlights

_CITED = re.compile(r"`([^`]+/[a-z0-9-]+)`")


@dataclass
class Profile:
    portfolio: Portfolio
    path: Path
    # Without kb's marks. Empty if there is nothing to write of.
    markdown: str
    changed: bool
    notes: list[str]


def write_profile(
    runtime: Runtime | None,
    out: Path | None = None,
    *,
    unverified: bool = False,
    dry: bool = False,
    progress: Progress = silently,
) -> Profile:
    """A new `out` starts as a copy of the usual file, and from then on has its own edits."""
    usual = portfolio_folder() / "profile.md"
    path = (out or usual).resolve()
    if ".knowledge" in path.parts:
        raise KbError(f"{path} lies in a project's knowledge, which the profile never enters.", "Name another file.")
    with nullcontext() if dry else writing():
        # A file that cannot be read stops the run before anything is spent.
        _read(path)
        portfolio = read_portfolio(writable=not dry)
        projects = {
            name: [item for item in digest.items if unverified or not item.unverified]
            for name, digest in portfolio.digests.items()
        }
        if not any(projects.values()):
            return Profile(portfolio, path, "", False, [])
        wording = word_highlights(runtime, projects, progress) if runtime else Wording()
        unworded = {key for name in projects.keys() - wording.lines.keys() for key in model_keys(name)}
        headings = {key_for(name, "heading") for name in portfolio.missing}
        shown = {item.reference for items in projects.values() for item in items}

        def stays(key: str, line: str) -> bool:
            cited = set(_CITED.findall(line))
            return key in headings or any(map(portfolio.is_in_doubt, cited)) or (key in unworded and cited <= shown)

        lines = profile_lines(projects, skills_of(portfolio, unverified=unverified), wording.lines)
        # Read again, since a person may have saved it while the model was at work.
        saved, encoding = _read(path if path.exists() else usual)
        before = unix_lines(saved.removeprefix("\ufeff"))
        after = merged(before, lines, stays)
        if (changed := after != before or not path.exists()) and not dry:
            replace_file(path, _as_saved(after, saved, encoding))
    return Profile(portfolio, path, without_marks(after), changed, wording.notes)


def _read(path: Path) -> tuple[str, str]:
    try:
        return decode_as_saved(path.read_bytes())
    except FileNotFoundError:
        return "", "utf-8"
    except Unreadable as error:
        raise KbError(
            f"{path}:{error.line}: {error.message}", "kb never writes over a file that it cannot read."
        ) from error


def _as_saved(text: str, saved: str, encoding: str) -> bytes:
    text = "\ufeff" * saved.startswith("\ufeff") + (text.replace("\n", "\r\n") if "\r\n" in saved else text)
    return encode_as_saved(text, encoding)
