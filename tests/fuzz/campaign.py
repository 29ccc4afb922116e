"""Runs a reader on many damaged inputs, and gathers each distinct fault.

`KB_FUZZ=100` tries a hundred times as many. `KB_FUZZ_SEED` gives other inputs, and `KB_FUZZ_SAMPLES` names a folder
of further files to damage, with a folder in it for each family. `KB_FUZZ_FLOOD=100000` makes each damage one
thing repeated to that length, and takes two seconds for a hang.
"""

import os
import random
import signal
import traceback
from contextlib import contextmanager
from pathlib import Path

from kb.base.errors import KbError

# Read now, since a test sees no variable of kb's.
_TIMES = float(os.environ.get("KB_FUZZ", "1"))
_SEED = os.environ.get("KB_FUZZ_SEED", "")
_SAMPLES = os.environ.get("KB_FUZZ_SAMPLES")
FLOOD = int(os.environ.get("KB_FUZZ_FLOOD", "0"))
_HANG_SECONDS = 2 if FLOOD else 20


class Hang(BaseException):
    """Not an `Exception`, so that no reader can catch it."""


def fuzz(count, attempt, folder):
    """`attempt(rng, keep)` passes its files to `keep` before it reads them. Those that fail are saved in `folder`."""
    faults, files, refused = {}, {}, 0
    count = max(1, round(count * _TIMES))
    for number in range(count):
        files.clear()
        try:
            with _stopped_if_it_hangs():
                attempt(random.Random(f"{_SEED} {number}"), files.update)
        except KbError as error:
            assert error.message
            refused += 1
        except (Exception, Hang) as error:  # noqa: BLE001
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if f"{os.sep}kb{os.sep}" in frame.filename] or frames
            key = type(error).__name__, ours[-1].filename, ours[-1].lineno
            if key not in faults:
                saved = _saved(folder / f"fault-{number}", files)
                faults[key] = f"{saved}: {error!r:.300}\n{''.join(traceback.format_list(ours[-3:]))}"
                print(faults[key], flush=True)
    print(f"{count} tried, {refused} refused, {len(faults)} faults")
    assert not faults, "\n".join(faults.values())
    assert refused < count or count < 10, "every input was refused, so little was tested"


def further_samples(family):
    """The files of each folder, by their paths."""
    if not _SAMPLES:
        return []
    return [files_in(folder) for folder in sorted(Path(_SAMPLES, family).glob("*/"))]


def files_in(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _saved(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@contextmanager
def _stopped_if_it_hangs():
    """By processor time, which a busy machine does not use up."""

    def stop(*_):
        raise Hang

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
