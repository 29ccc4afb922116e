"""Fills missing vectors in a child process, so that no answer waits for the model."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from kb.base.errors import KbError
from kb.base.repository import Repository

# It starts each of the child's reports, as libraries write to the same stream.
REPORT = "kb-report "
# A server nudges after every reply, and starting a child costs more than a reply does.
_REST_SECONDS = 3.0
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 60.0, 3600.0
_SECONDS_TO_END = 2.0


class VectorFiller:
    """Only with `download` is a missing model fetched. Without it there is then nothing to do, which is no failure.

    `on_report` is called in another thread, with {"downloading": model}, {"records": n, "words": n} or
    {"failure": message}.
    """

    def __init__(
        self,
        repository: Repository,
        *,
        download: bool = False,
        on_report: Callable[[dict[str, Any]], None] = lambda report: None,
    ) -> None:
        # Why the last run failed, until one succeeds.
        self.failure: str | None = None
        self._folder = repository.top or repository.git_dir
        self._download, self._on_report = download, on_report
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._lock = threading.Lock()
        self._supervisor: threading.Thread | None = None
        self._child: subprocess.Popen[bytes] | None = None

    def nudge(self) -> None:
        """Returns at once. All nudges during a run, or during the rest after it, lead to one more run."""
        with self._lock:
            self._wanted.set()
            if self._supervisor is None and not self._closed.is_set():
                self._supervisor = threading.Thread(target=self._supervise, name="vectors", daemon=True)
                self._supervisor.start()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._wanted.set()
            if self._child:
                self._child.terminate()
        if self._supervisor:
            self._supervisor.join(_SECONDS_TO_END)

    def _supervise(self) -> None:
        retry_seconds = _FIRST_RETRY_SECONDS
        while self._wanted.wait() and not self._closed.is_set():
            self._wanted.clear()
            try:
                reason = self._run() if self._download or _has_model() else None
            except (KbError, OSError) as error:
                reason = str(error)
            if self._closed.is_set():
                return
            self.failure = reason and f"Vectors could not be filled in: {reason}"
            if self.failure:
                self._on_report({"failure": self.failure})
            if self._closed.wait(retry_seconds if reason else _REST_SECONDS):
                return
            retry_seconds = min(2 * retry_seconds, _LAST_RETRY_SECONDS) if reason else _FIRST_RETRY_SECONDS

    def _run(self) -> str | None:
        """Returns why it failed."""
        # -P keeps the current folder, which may be the untrusted repository, off the path of imports.
        command = [
            sys.executable,
            "-P",
            "-m",
            "kb.index.background.filling",
            str(self._folder),
            *["--download"] * self._download,
        ]
        with self._lock:
            if self._closed.is_set():
                return None
            self._child = child = subprocess.Popen(
                command,
                # The child ends when this pipe closes, as it does however the parent dies.
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                # Ctrl-C is for the parent.
                process_group=0 if os.name == "posix" else None,
            )
        reason, last_line = None, ""
        with child:
            for data in child.stderr or ():
                before, marked, text = data.decode("utf-8", "replace").strip().partition(REPORT)
                if not marked:
                    last_line = before or last_line
                elif "failure" in (report := json.loads(text)):
                    reason = report["failure"]
                else:
                    self._on_report(report)
            status = child.wait()
        return (reason or f"its process ended with status {status}. {last_line}".strip()) if status else None


def _has_model() -> bool:
    from kb.index.embedders import chosen_embedder

    return chosen_embedder().identity is not None
