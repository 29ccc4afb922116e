"""An idle watcher's CPU time as a share of wall time, while another program keeps reading the files."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.bench import KB
from benchmarks.corpus import documents, write_files
from benchmarks.rows import Row
from benchmarks.session import Session

DECISIONS = 200
PACKAGES = 300
FILES_PER_PACKAGE = 10
IGNORED_FOLDERS = 5000
SETTLING_SECONDS = 3
SECONDS = 30
TARGET = 0.002


def write_project(folder: Path) -> list[Path]:
    """Each package holds an ignored folder, so each takes a watch of its own. Gives the files of code."""
    write_files(folder, documents(DECISIONS))
    (folder / ".gitignore").write_text("deps/\n__pycache__/\n")
    for number in range(IGNORED_FOLDERS):
        (folder / "deps" / str(number)).mkdir(parents=True)
    files = []
    for package in (folder / "src" / f"package_{number}" for number in range(PACKAGES)):
        (package / "__pycache__").mkdir(parents=True)
        files += [package / f"module_{number}.py" for number in range(FILES_PER_PACKAGE)]
    for file in files:
        file.write_text("def total(items):\n    return sum(items)\n")
    return files


def cpu_seconds(pid: int) -> float:
    """Of all its threads, and of the children that it has waited for, such as git."""
    return sum(psutil.Process(pid).cpu_times()[:4])


def measure(session: Session) -> Iterator[Row]:
    bench = session.bench("idle")
    files = write_project(bench.repository)
    bench.settle()
    # Once the vectors are filled in, their process is gone, so a model would change nothing here.
    command = [KB, "watch", "--scan", "--lexical", "--json"]
    with subprocess.Popen(command, cwd=bench.repository, env=bench.environment, stdout=subprocess.PIPE) as watcher:
        try:
            assert any(json.loads(line)["event"] == "watching" for line in watcher.stdout)
            time.sleep(SETTLING_SECONDS)
            started, used = time.monotonic(), cpu_seconds(watcher.pid)
            while time.monotonic() - started < SECONDS:
                for file in files:
                    file.read_bytes()
                time.sleep(1)
            assert watcher.poll() is None
            used, passed = cpu_seconds(watcher.pid) - used, time.monotonic() - started
        finally:
            watcher.terminate()
    yield Row(f"kb watch, idle on {len(files):,} files: CPU time", used, "wall time", passed, TARGET)
