"""Commits through real git, and hooks that say when they ran."""

import json
import os
import shutil
import stat
import subprocess

from tests.support.ruled import DB, Ruled

VIOLATION = {DB: "import pymongo\n"}
HARMLESS = {"notes.txt": "Nothing that a rule is about.\n"}
FORBIDS = "forbids"
# Counts its runs, and blocks a commit that holds a file named `veto`.
OWN_HOOK = '#!/bin/sh\necho "own hook ran" >&2\nexec test ! -e veto\n'


class Hooked(Ruled):
    @property
    def hooks(self):
        return self.path / ".git" / "hooks"

    def hook(self, *arguments, status=0):
        return json.loads(self.kb("hook", *arguments, "--json", status=status).out)

    def script(self, path, text, mode=0o755):
        self.write({path: text})
        (self.path / path).chmod(mode)

    def run(self, *command, **variables):
        """What it printed, on both streams, and its exit status."""
        done = subprocess.run(
            command, cwd=self.path, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        return done.stdout.decode(), done.returncode

    def passes(self, files, *options, **variables):
        return self._commit(files, options, variables, made=True)

    def blocks(self, files, *options, **variables):
        """The files are then put back as they were."""
        printed = self._commit(files, options, variables, made=False)
        self.git("reset", "--quiet", "--hard")
        return printed

    def hook_files(self):
        """Everything in the hooks folder and beside it, with its bytes or target, and its mode."""
        files = [*self.hooks.parent.glob("hooks*"), *self.hooks.parent.glob("hooks*/*")]
        return {file: (_content(file), stat.S_IMODE(file.lstat().st_mode)) for file in files}

    def _commit(self, files, options, variables, *, made):
        if files:
            self.stage(files)
        before = self.git("rev-parse", "HEAD")
        command = (shutil.which("git"), "commit", "--quiet", "--message", "Try", *options)
        printed, status = self.run(*command, **variables)
        assert (status == 0, self.git("rev-parse", "HEAD") != before) == (made, made), printed
        return printed


def _content(file):
    return file.readlink() if file.is_symlink() else file.is_file() and file.read_bytes()
