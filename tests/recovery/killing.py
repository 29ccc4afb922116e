"""Runs kb in a fork of this process, so that a kill lands in real work and not in imports."""

import contextlib
import importlib
import os
import pkgutil
import pty
import re
import select
import signal
import sys
import tempfile
import time
import traceback
from typing import NamedTuple

import kb
from kb.cli.main import run as run_kb

_WRITING_GIT = {"update-ref", "update-index", "read-tree", "worktree", "fetch", "push", "init", "checkout-index"}
_WRITING_EVENTS = {"os.rename", "os.remove", "os.symlink", "os.chmod", "shutil.rmtree", "sqlite3.connect"}
_HANG_SECONDS = 120
_CRASHED = 70


class Step(NamedTuple):
    """From one program started or file touched to the next."""

    seconds: float
    writes: bool


class Kill(NamedTuple):
    """Timed from a step and not from the start, since a busy machine stretches a run."""

    step: int
    delay: float
    git_too: bool


class Outcome(NamedTuple):
    status: int
    output: str
    steps: list[Step]
    pid: int

    @property
    def killed(self):
        return self.status == -signal.SIGKILL


def preload():
    for module in pkgutil.walk_packages(kb.__path__, "kb."):
        if not module.name.startswith(("kb.mcp", "kb.agents.providers")) or module.name.startswith("kb.mcp.install"):
            importlib.import_module(module.name)
    for name in ("filelock", "psutil", "ruamel.yaml", "sqlglot", "httpx2", "rich.progress"):
        importlib.import_module(name)


def choose_kill(steps, random):
    """Half fall evenly over the run. The others fall in a step that writes, which is a small part of the time."""
    writing = [number for number, step in enumerate(steps) if step.writes]
    if writing and random.random() < 0.5:
        number = random.choice(writing)
    else:
        (number,) = random.choices(range(len(steps)), [step.seconds for step in steps])
    return Kill(number, random.uniform(0, steps[number].seconds), git_too=random.random() < 0.75)


def run(folder, arguments, kill=None, key=None):
    """With `key`, kb has a terminal at which somebody keeps pressing that, and quits on seeing an error."""
    steps_in, steps_out = os.pipe()
    keyboard, terminal = pty.openpty() if key else (None, None)
    with tempfile.TemporaryFile() as output:
        if not (pid := os.fork()):
            _be_kb(folder, arguments, steps_out, output.fileno(), terminal)
        os.close(steps_out)

        def press():
            os.write(keyboard, b"q" if b"error: " in os.pread(output.fileno(), 1 << 16, 0) else key.encode())

        steps = _watch(pid, steps_in, kill, keyboard, press if key else None)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        for descriptor in filter(None, (steps_in, keyboard, terminal)):
            os.close(descriptor)
        output.seek(0)
        return Outcome(status, output.read().decode(errors="replace"), steps, pid)


def _watch(pid, steps_in, kill, keyboard, press):
    starts, kinds = [time.monotonic()], [False]
    deadline = starts[0] + _HANG_SECONDS
    due = starts[0] + kill.delay if kill and not kill.step else deadline
    while (left := due - time.monotonic()) > 0:
        ready = select.select(list(filter(None, (steps_in, keyboard))), [], [], min(left, 0.02) if press else left)[0]
        if keyboard in ready:
            os.read(keyboard, 1 << 16)
        elif press and not ready:
            press()
        if steps_in in ready:
            if not (news := os.read(steps_in, 1 << 16)):
                break
            for line in news.decode().splitlines():
                starts.append(float(line[1:]))
                kinds.append(line[0] == "w")
            if kill and due == deadline and len(starts) > kill.step:
                due = starts[kill.step] + kill.delay
    else:
        with contextlib.suppress(ProcessLookupError):
            (os.kill if kill and not kill.git_too else os.killpg)(pid, signal.SIGKILL)
        os.kill(pid, signal.SIGKILL)
        assert due != deadline, "kb hangs"
    ends = [*starts[1:], time.monotonic()]
    return [Step(end - start, writes) for start, end, writes in zip(starts, ends, kinds, strict=True)]


def _be_kb(folder, arguments, steps_out, output, terminal):
    status = _CRASHED
    try:
        os.setsid()
        os.chdir(folder)
        for target, source in enumerate((terminal or os.open(os.devnull, os.O_RDONLY), terminal or output, output)):
            os.dup2(source, target)

        def report(event, details):
            if (writes := _writes(event, details)) is not None:
                os.write(steps_out, f"{'w' if writes else 'r'}{time.monotonic()}\n".encode())

        sys.addaudithook(report)
        status = run_kb(list(arguments))
    except BaseException:  # noqa: BLE001 - the fork must never return
        traceback.print_exc()
    finally:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)


def _writes(event, details):
    """None for what starts no step."""
    if event == "subprocess.Popen":
        words = details[1]
        sets_config = "config" in words and not re.search(r" (--get|--list|--type|-z)", " ".join(words))
        return sets_config or not _WRITING_GIT.isdisjoint(words)
    if event == "open":
        return True if not isinstance(details[0], int) and details[2] & (os.O_WRONLY | os.O_RDWR) else None
    return True if event in _WRITING_EVENTS else None
