"""The time and the memory that a command takes."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROUNDS = 21
_SAMPLE_SECONDS = 0.05
# Looking at a large process takes a while, and must not slow it.
_MOST_SAMPLING_SHARE = 0.05
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 2**10


class Failed(Exception):
    """A command did not do the job that it was timed on."""


class Cost(NamedTuple):
    seconds: float
    # The peak of all the command's processes together. On Linux, a page that they share counts once.
    mebibytes: float
    output: str = ""


def cost_of(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], status: int = 0, *, sampled: bool = False
) -> Cost:
    """Unless it is `sampled`, only the time and the output mean anything."""
    # Files, since nobody is there to drain a pipe.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
        process = subprocess.Popen(command, cwd=folder, env=environment, **streams)
        samples, ended = [0], threading.Event()
        if sampled:
            threading.Thread(target=_sample, args=(process.pid, samples, ended), daemon=True).start()
        _, outcome, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(outcome)
        output.seek(0)
        errors.seek(0)
        said, complained = (stream.read().decode(errors="replace") for stream in (output, errors))
    if process.returncode != status:
        name = " ".join([Path(command[0]).name, *command[1:3]])
        raise Failed(f"`{name}` exited with {process.returncode}: {(complained or said).strip()[-300:]}")
    # The kernel's peak sees between two samples, but a child starts with its parent's.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        samples.append(usage.ru_maxrss * _MAXRSS_BYTES)
    return Cost(seconds, max(samples) / 2**20, said)


def in_turns(*trials: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """The median of each. The trials take turns, so that a busy moment slows them all alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def _sample(pid: int, samples: list[int], ended: threading.Event) -> None:
    pause = _SAMPLE_SECONDS
    while not ended.wait(pause):
        started = time.thread_time()
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            samples.append(sum(map(_bytes_held, (root, *root.children(recursive=True)))))
        pause = max(_SAMPLE_SECONDS, (time.thread_time() - started) / _MOST_SAMPLING_SHARE)


def _bytes_held(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().pss if sys.platform == "linux" else process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0
