"""Runs the installed git, which knows the user's credentials, identity and signing settings."""

import os
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from subprocess import PIPE
from typing import ClassVar

from kb.base.errors import KbError
from kb.base.programs import search_settings

LOCAL_SECONDS = 600.0
NETWORK_SECONDS = 60.0
# Names the kb process in each git's environment, so that the next kb can wait for one that outlived it.
STARTED_BY = "KB_STARTED_BY"
_SECONDS_TO_TIDY_UP = 2.0

# In a hook these name the commit being made. A child that inherited them would damage the user's index.
_LOCATION_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY"}
)
# The repository's hooks are written for its code, and kb runs none of that.
_SETTINGS = (
    *("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"),
    *("-c", "log.showSignature=false", "-c", "submodule.recurse=false", "-c", "core.longpaths=true"),
)
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}
# ssh opens the terminal itself, unless it is made to ask a program.
_SILENT = _UNATTENDED | {"SSH_ASKPASS_REQUIRE": "force", "SSH_ASKPASS": "false"}


class GitFailed(KbError):
    def __init__(self, command: str, status: int, reason: str) -> None:
        super().__init__(f"git {command} failed: {reason}")
        if ".lock': File exists" in reason or "could not lock config file" in reason:
            self.hints = ("If no git is running here, `kb doctor --fix` removes the lock.",)
        self.status = status
        self.reason = reason


class Children:
    """The git processes that are running. A server gives them less time, and ends them when it ends."""

    running: ClassVar[set["subprocess.Popen[bytes]"]] = set()
    most_seconds = LOCAL_SECONDS
    # One token for each that a thread is starting. It may exist already, and is not yet among the running.
    _starting: ClassVar[set[object]] = set()

    @classmethod
    def start(cls, command: list[str], folder: Path, environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
        cls._starting.add(token := object())
        try:
            child = subprocess.Popen(command, cwd=folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE)
            cls.running.add(child)
            return child
        finally:
            cls._starting.discard(token)

    @classmethod
    def end(cls) -> None:
        deadline = time.monotonic() + _SECONDS_TO_TIDY_UP
        while cls._starting and time.monotonic() < deadline:
            time.sleep(0.001)
        # Unlike a kill, this lets git take its lock files away.
        for child in list(cls.running):
            child.terminate()


class Git:
    """git, run in one folder. `git_dir` pins the repository; without it git finds one as it would for the user."""

    def __init__(self, folder: Path, git_dir: Path | None = None, *, detached: bool = False) -> None:
        self.folder = folder
        self.git_dir = git_dir
        self._ignores_environment = detached or git_dir is not None

    def run(self, *args: str, stdin: str = "") -> str:
        """The command's output, less its last newline."""
        output = self._execute(args, stdin.encode("utf-8", "surrogateescape"), LOCAL_SECONDS)
        return output.decode("utf-8", "surrogateescape").removesuffix("\n")

    def run_for_bytes(self, *args: str, stdin: str = "") -> bytes:
        return self._execute(args, stdin.encode(), LOCAL_SECONDS)

    def ask(self, *args: str) -> str | None:
        """For commands that answer "no" with exit status 1."""
        try:
            return self.run(*args)
        except GitFailed as failure:
            if failure.status == 1:
                return None
            raise

    def over_network(self, *args: str, stdin: str = "", seconds: float = NETWORK_SECONDS, silent: bool = False) -> str:
        """With nobody at a terminal, a password prompt would wait for ever, so none is allowed.

        `silent` allows none at a terminal either, for commands that run side by side.
        """
        prompts = _SILENT if silent else {} if os.isatty(0) else _UNATTENDED
        output = self._execute(args, stdin.encode(), seconds, prompts)
        return output.decode("utf-8", "replace")

    def _execute(
        self, args: tuple[str, ...], stdin: bytes, seconds: float, extra: Mapping[str, str] | None = None
    ) -> bytes:
        environment = {**os.environ, **search_settings(os.environ), "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"}
        environment |= extra or {}
        environment[STARTED_BY] = str(os.getpid())
        if self._ignores_environment:
            environment = {name: value for name, value in environment.items() if name not in _LOCATION_VARIABLES}
        if self.git_dir:
            environment["GIT_DIR"] = str(self.git_dir)
        command = ["git", *_SETTINGS, *args]
        name = next(word for word in args[::2] if word != "-c")
        try:
            done = _run(command, self.folder, environment, stdin, min(seconds, Children.most_seconds))
        except FileNotFoundError as error:
            raise KbError("git is not installed, or is not on PATH.", "Install git 2.31 or later.") from error
        except subprocess.TimeoutExpired as error:
            raise GitFailed(name, -1, f"no answer within {error.timeout:.0f} seconds") from error
        if done.returncode:
            reason = done.stderr.decode("utf-8", "replace").strip().removeprefix("fatal: ")
            raise GitFailed(name, done.returncode, reason or f"exit status {done.returncode}")
        return done.stdout


def _run(
    command: list[str], folder: Path, environment: Mapping[str, str], stdin: bytes, seconds: float
) -> "subprocess.CompletedProcess[bytes]":
    with Children.start(command, folder, environment) as child:
        try:
            output, errors = child.communicate(stdin, seconds)
        except BaseException:
            _stop(child)
            raise
        finally:
            Children.running.discard(child)
    return subprocess.CompletedProcess(command, child.returncode, output, errors)


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """Asked first, git takes its lock files away."""
    child.terminate()
    try:
        child.wait(_SECONDS_TO_TIDY_UP)
    except subprocess.TimeoutExpired:
        child.kill()
