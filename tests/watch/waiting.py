import subprocess
import time

_PATIENCE_SECONDS = 300


def until(condition, explain=lambda: ""):
    """Gives the condition's first true value. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return value


def fillers(parent):
    """The id and the niceness of each of that process's fillers."""
    listing = subprocess.check_output(["ps", "-Aww", "-o", "ppid=,pid=,nice=,args="], text=True, errors="replace")
    rows = (line.split() for line in listing.splitlines() if "kb.index.background.filling" in line)
    return {int(row[1]): int(row[2]) for row in rows if row[0] == str(parent)}


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return not state or state.startswith("Z")
