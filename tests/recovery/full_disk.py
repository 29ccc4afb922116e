"""Runs each writing command out of room: `python -m tests.recovery.full_disk FOLDER LEVELS [COMMAND...]`.

FOLDER/live must be a small file system of its own, since it gets filled.
"""

import os
import shutil
import sys
from pathlib import Path

from tests.recovery.campaign import Trials, embedding_endpoint, set_up
from tests.recovery.scenarios import SCENARIOS

_BLOCK_BYTES = 4096
_MOST_BYTES = 64_000_000


def blocks_needed(trials):
    """At the peak, which is more than the command leaves behind."""
    trials.bench.reset(trials.name)
    before = shutil.disk_usage(trials.bench.live).free
    trials.run()
    kept = max(before - shutil.disk_usage(trials.bench.live).free, 0) // _BLOCK_BYTES
    return kept * 3 // 2 + 6


def run_short_of_room(trials, blocks):
    live = trials.bench.live
    trials.bench.reset(trials.name)
    with (live / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(live).free - blocks * _BLOCK_BYTES)
    outcome = trials.run()
    (live / "filler").unlink()
    assert outcome.status in (0, 1, 2), outcome.output
    assert outcome.status != 2 or "error: " in outcome.output, outcome.output
    assert "Traceback" not in outcome.output, outcome.output
    trials.require_recovery()
    return outcome


def main(folder, levels, names):
    assert (folder / "live").is_mount()
    assert shutil.disk_usage(folder / "live").total <= _MOST_BYTES
    bench, failed = set_up(folder), 0
    with embedding_endpoint(folder, wanted="index" in names):
        for trials in (Trials(bench, name) for name in names):
            needed, errors = blocks_needed(trials), []
            rooms = sorted({needed * level // levels for level in range(levels)})
            for blocks in rooms:
                try:
                    if (outcome := run_short_of_room(trials, blocks)).status == 2:
                        errors.append(outcome.output.partition("error: ")[2].partition("\n")[0])
                except Exception as error:  # noqa: BLE001 - the other trials go on
                    failed += 1
                    print(f"FAILED {trials.name}, {blocks} blocks free: {str(error)[-1500:]!r}", flush=True)
            print(
                f"{trials.name}: {len(rooms)} trials, {len(errors)} stopped",
                *sorted(set(errors)),
                sep="\n  ",
                flush=True,
            )
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:] or list(SCENARIOS)))
