"""Runs kb in this process, with a real pseudo-terminal for its output. Off one, click would strip some codes."""

import contextlib
import os
import tty
from concurrent.futures import ThreadPoolExecutor

from kb.cli.main import run


def on_a_terminal(repo, *arguments):
    """The exit status, and every byte that reached the terminal."""
    master, slave = os.openpty()
    # Otherwise the terminal itself would add carriage returns.
    tty.setraw(slave)
    stdout = os.dup(1)
    with ThreadPoolExecutor(1) as pool:
        screen = pool.submit(_drain, master)
        with (
            os.fdopen(slave, "w", encoding="utf-8", newline="\n") as terminal,
            contextlib.redirect_stdout(terminal),
            contextlib.redirect_stderr(terminal),
        ):
            os.dup2(slave, 1)
            try:
                status = run(["-C", str(repo.path), *arguments])
            finally:
                os.dup2(stdout, 1)
                os.close(stdout)
        return status, screen.result()


def _drain(master):
    chunks = []
    with os.fdopen(master, "rb", buffering=0) as stream, contextlib.suppress(OSError):
        while chunk := stream.read(65536):
            chunks.append(chunk)
    return b"".join(chunks).decode()
