"""A real `kb watch`, and its log."""

import json
import os
import signal
import subprocess
import sys
import threading

from kb.base.progress import silently
from kb.base.repository import Repository
from kb.index.code.update import CodeCache
from tests.watch.waiting import until


class Watcher:
    def __init__(self, repo, *options, embeds=False, prelude="", environment=None):
        """`prelude` is Python that runs in its process first."""
        self.repo, self.lines, self._read = repo, [], 0
        script = f"{prelude}\nfrom kb.__main__ import main\nmain()"
        arguments = ["-C", repo.path, "watch", "--json", *options, *["--lexical"] * (not embeds)]
        self.process = subprocess.Popen(
            [sys.executable, "-c", script, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | (environment or {}),
            text=True,
        )
        self._reader = threading.Thread(target=self._collect)
        self._reader.start()

    def next(self, event, **facts):
        """Waits for such a line, later than the one that this gave last."""

        def found():
            is_running = self._reader.is_alive()
            for number, line in enumerate(self.lines[self._read :], self._read + 1):
                if line["event"] == event and facts.items() <= line.items():
                    self._read = number
                    return line
            assert is_running, (self.lines, self.process.stderr.read())
            return None

        return until(found, lambda: self.lines)

    def said(self, event):
        return [line["message"] for line in self.lines if line["event"] == event]

    def until_indexed(self, paths):
        """Waits for the index of code to hold just those files. Unlike a search, looking updates nothing."""

        def held():
            index = CodeCache(Repository(self.repo.path), None, silently).as_it_is()
            return set(index.state.files) if index else None

        until(lambda: held() == set(paths), lambda: (held(), self.lines))

    def stop(self, number=signal.SIGTERM):
        """Gives its exit status and its stderr."""
        self.process.send_signal(number)
        return self.ended()

    def ended(self):
        until(lambda: self.process.poll() is not None)
        self._reader.join()
        return self.process.returncode, self.process.stderr.read()

    def kill(self):
        with self.process:
            self.process.kill()
            self._reader.join()

    def _collect(self):
        for line in self.process.stdout:
            self.lines.append(json.loads(line))
