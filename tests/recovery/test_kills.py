"""After a kill or a full disk nothing is lost, and the same command then works unaided."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# KB_TEST_KILLS=200 kills every writing command that often, and KB_TEST_DISK_LEVELS=10 runs each out of room.
KILLS, LEVELS = os.environ.get("KB_TEST_KILLS"), os.environ.get("KB_TEST_DISK_LEVELS")
ROOT = Path(__file__).parents[2]
# The mount is seen by that one process, and goes with it.
ON_A_SMALL_DISK = [
    "unshare",
    "--map-root-user",
    "--mount",
    "sh",
    "-c",
    'mount -t tmpfs -o size=16m kb "$0" && exec "$@"',
]


def run(module, folder, arguments, prefix=()):
    """In a process of its own, since this one may have threads, and that forks."""
    command = [*prefix, sys.executable, "-m", f"tests.recovery.{module}", folder, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_command_that_was_killed_works_the_next_time(tmp_path):
    report = run("campaign", tmp_path, [KILLS] if KILLS else ["2", "approve"])
    assert report.splitlines()[-1].startswith(f"{KILLS or 2} kills of each")


def test_a_command_that_ran_out_of_room_works_once_there_is_some(tmp_path):
    (tmp_path / "live").mkdir()
    prefix = [*ON_A_SMALL_DISK, tmp_path / "live"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("this user may not mount a file system")
    report = run("full_disk", tmp_path, [LEVELS] if LEVELS else ["2", "init"], prefix)
    assert "No space left on device" in report
