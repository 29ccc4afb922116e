"""A repository in a scratch HOME, and the commands that are run in it."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.timing import Cost, cost_of

KB = str(Path(sys.executable).with_name("kb"))
BARE_INTERPRETER = (sys.executable, "-c", "pass")
_STARTED = time.monotonic()


def progress(message: str) -> None:
    minutes, seconds = divmod(round(time.monotonic() - _STARTED), 60)
    print(f"[{minutes}:{seconds:02}] {message}", file=sys.stderr, flush=True)


def environment_at(home: Path) -> dict[str, str]:
    """Without the user's own settings for git and kb."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "KB_", "XDG_"))}
    for name in ("CI", "PYTHONDONTWRITEBYTECODE"):
        inherited.pop(name, None)
    home.mkdir(parents=True, exist_ok=True)
    if not (settings := home / ".gitconfig").exists():
        settings.write_text("[user]\nname = Benchmark\nemail = benchmark@example.org\n[gc]\nauto = 0\n")
    return inherited | {"HOME": str(home)}


class Bench:
    def __init__(self, home: Path, name: str, branch: str = "main") -> None:
        self.environment = environment_at(home)
        self.repository = home / name
        self.repository.mkdir(parents=True, exist_ok=True)
        self.run("git", "init", "--quiet", "--initial-branch", branch)

    def cost(self, *command: str, status: int = 0) -> Cost:
        return cost_of(command, self.repository, self.environment, status, sampled=True)

    def run(self, *command: str) -> str:
        return cost_of(command, self.repository, self.environment).output

    def seconds(self, *command: str, status: int = 0) -> float:
        return cost_of(command, self.repository, self.environment, status).seconds

    def answer(self, *arguments: str) -> Any:
        """What a command of kb gives with `--json`."""
        return json.loads(self.run(KB, *arguments, "--json"))

    def commit(self) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", "Decide")

    def settle(self) -> float:
        """Commits, scans and approves. Gives the seconds of the scan."""
        self.commit()
        seconds = self.seconds(KB, "scan", "--offline")
        self.run(KB, "approve", "--all")
        return seconds
