"""Turns every failure into a message and an exit status."""

import os
from collections.abc import Callable

from kb.base.errors import KbError

FINDINGS = 1
COULD_NOT_RUN = 2
INTERRUPTED = 130
# As for a program that SIGPIPE ends.
READER_GONE = 141

_CHECK_THE_DISK = "Check that there is room on the disk, and that you may write there."
# libgit2, tantivy and SQLite each report it in an error class of their own.
_DISK_IS_FULL = ("No space left on device", "Disk quota exceeded", "database or disk is full")


def guarded(work: Callable[[], int]) -> int:
    try:
        return work()
    except KeyboardInterrupt:
        return INTERRUPTED
    except KbError as error:
        failure = error
    except OSError as error:
        failure = KbError(str(error), _CHECK_THE_DISK)
    except Exception as error:
        if any(words in str(error) for words in _DISK_IS_FULL):
            failure = KbError(str(error), _CHECK_THE_DISK)
        elif os.environ.get("KB_DEBUG"):
            raise
        else:
            failure = KbError(f"kb has a bug: {error!r}", "Run it again with KB_DEBUG=1 for a traceback to report.")
    from kb.cli import output

    output.error(failure)
    return COULD_NOT_RUN
