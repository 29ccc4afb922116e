"""Measures an idle watcher's CPU time as a share of wall time, while another program keeps reading the files.

Exits with 1 if the target is missed. It reads /proc, so it runs on Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import write_documents
from benchmarks.ten_thousand import KB, Bench

DECISIONS = 200
PACKAGES = 300
FILES_PER_PACKAGE = 10
IGNORED_FOLDERS = 5000
SETTLING_SECONDS = 3
SECONDS = 30
TARGET = 0.002


def write_project(folder: Path) -> list[Path]:
    """Each package holds an ignored folder, so each takes a watch of its own. Gives the files of code."""
    write_documents(folder, DECISIONS)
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
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def measure(scratch: Path) -> tuple[float, float]:
    bench = Bench(scratch)
    files = write_project(bench.repository)
    bench.run("git", "init", "--quiet", "--initial-branch=main")
    bench.commit()
    bench.run(KB, "scan")
    bench.run(KB, "approve", "--all")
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
            return cpu_seconds(watcher.pid) - used, time.monotonic() - started
        finally:
            watcher.terminate()


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        cpu, wall = measure(Path(scratch))
    print(f"An idle watcher used {cpu:.2f} s of CPU in {wall:.0f} s: {cpu / wall:.2%} (target {TARGET:.1%}).")
    return int(cpu / wall > TARGET)


if __name__ == "__main__":
    sys.exit(main())
