"""Work that is spread over processes ends, whatever becomes of them."""

import os
import subprocess
import sys

import pytest

from kb.base.errors import KbError
from kb.index.symbols.workers import WORTH_SPREADING, spread

# The second thread rules out forking, and the work is more than a pipe holds. There is no guard on `__name__`.
SCRIPT = """
import os, threading
from kb.index.symbols.workers import spread

print("began", flush=True)
os.sched_getaffinity = lambda pid: {0, 1}
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(sum(spread({number: number for number in range(100_000)}.get, range(100))))
"""
DYING_WORKERS = """
import os, sys
if "--multiprocessing-fork" in sys.orig_argv:
    os._exit(1)
"""


@pytest.mark.parametrize("at_start", ["", DYING_WORKERS], ids=["sound", "dying"])
def test_a_script_runs_once_and_gets_its_results_even_if_no_worker_can_start(tmp_path, at_start):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "sitecustomize.py").write_text(at_start)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, tmp_path / "script.py"], env=environment, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.split()) == (0, [b"began", b"4950"])


def test_a_worker_that_dies_at_its_work_is_an_error(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 1}, raising=False)
    with pytest.raises(KbError, match="died"):
        list(spread(os._exit, [1] * WORTH_SPREADING))
