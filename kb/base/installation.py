"""Finds this kb's own program, for the files that must name it by its path."""

import shutil
import sys
import sysconfig
from pathlib import Path


def this_program() -> Path | None:
    # Links are not resolved: the one that pipx or uv puts on the PATH outlives an upgrade.
    started = Path(sys.argv[0]).absolute()
    program = shutil.which(str(started)) if started.name.lower() in ("kb", "kb.exe") else None
    program = program or shutil.which("kb", path=sysconfig.get_path("scripts"))
    return Path(program).absolute() if program else None
