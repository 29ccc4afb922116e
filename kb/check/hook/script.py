"""The text of kb's hook, and the kb that it calls."""

import os
import re
import shlex
import shutil
from pathlib import Path

from kb.base.installation import this_program

_SIGNATURE = "\n# kb's pre-commit hook."
_PROGRAM_LINE = re.compile(r"^installed_kb=(.*)$", re.MULTILINE)
_MOST_BYTES = 1 << 18


def render() -> bytes:
    """It names this kb by its path, since an editor's git often has a bare PATH."""
    package = Path(__file__).parents[2]
    # A wheel has the scripts inside the package, and a checkout has them beside it.
    folder = package / "hooks" if (package / "hooks").is_dir() else package.parent / "hooks"
    program = this_program()
    line = f"installed_kb={shlex.quote(program.as_posix() if program else '')}"
    return os.fsencode(_PROGRAM_LINE.sub(lambda _: line, (folder / "pre-commit").read_text("utf-8"), count=1))


def text_of(path: Path) -> str:
    """Empty if there is no such file. A hook may be a large binary, so only its start is read."""
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        return os.fsdecode(stream.read(_MOST_BYTES))


def is_kbs(path: Path) -> bool:
    return _SIGNATURE in text_of(path)


def is_runnable(path: Path) -> bool:
    return path.is_file() and os.access(path, os.X_OK)


def why_kb_cannot_start(script: Path | None) -> str | None:
    """Looks for kb as that copy of the hook would, or without one as a manager's entry would."""
    named = os.environ.get("KB_PROGRAM") or _program_in(script) if script else ""
    program = named if is_runnable(Path(named)) else shutil.which("kb")
    if not program:
        return f"{named} is gone, and there is no kb on PATH" if named else "there is no kb on PATH"
    interpreter = re.match(r"#!(/\S+)", text_of(Path(program)))
    if interpreter and not Path(interpreter[1]).exists():
        return f"{program} needs {interpreter[1]}, which is gone"
    return None


def _program_in(script: Path) -> str:
    line = _PROGRAM_LINE.search(text_of(script))
    try:
        return "".join(shlex.split(line[1])) if line else ""
    except ValueError:
        return ""
