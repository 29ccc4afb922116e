"""Makes kb work in UTF-8 whatever the locale, as git's paths and the team's files do."""

import io
import os
import sys


def use_utf_8() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        _start_again_in_utf_8_mode()
    chosen = os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            errors = stream.errors if stream is sys.stdin else "replace"
            stream.reconfigure(encoding=None if chosen else _encoding_for(stream), errors=errors)


def _encoding_for(stream: io.TextIOWrapper) -> str:
    """A terminal gets what it can show. A pipe or a file gets UTF-8, so that nothing is lost in it."""
    # Python talks to a Windows console in Unicode.
    return _locales_encoding() if sys.platform != "win32" and stream.isatty() else "utf-8"


def _locales_encoding() -> str:
    import locale

    # ASCII mostly means that no locale was set, as in a container.
    encoding = locale.getencoding()
    return "utf-8" if encoding in ("ANSI_X3.4-1968", "US-ASCII", "ascii") else encoding


def _start_again_in_utf_8_mode() -> None:
    """Python settles how it spells file names when it starts. On Windows and macOS that is always UTF-8."""
    if "utf8" in sys._xoptions:
        return
    own = len(sys.orig_argv) - len(sys.argv) + 1
    python = map(os.fsencode, [sys.executable, "-X", "utf8", *sys.orig_argv[1:own]])
    # The variable is for kb's own child processes.
    os.execve(sys.executable, [*python, *map(_in_utf_8, sys.argv[1:])], os.environ | {"PYTHONUTF8": "1"})


def _in_utf_8(argument: str) -> bytes:
    """What was typed in the locale's encoding is converted. A completed file name is often UTF-8 already."""
    given = os.fsencode(argument)
    try:
        return given.decode().encode()
    except UnicodeDecodeError:
        return argument.encode(errors="surrogateescape")
