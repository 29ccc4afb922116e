"""Turns every failure into a message and an exit status."""

import os
from collections.abc import Callable

from kb.base.errors import KbError

COULD_NOT_RUN = 2
INTERRUPTED = 130


def guarded(work: Callable[[], int]) -> int:
    try:
        return work()
    except KeyboardInterrupt:
        return INTERRUPTED
    except KbError as error:
        failure = error
    except OSError as error:
        failure = KbError(str(error), "Check that there is room on the disk, and that you may write there.")
    except Exception as error:
        if os.environ.get("KB_DEBUG"):
            raise
        failure = KbError(f"kb has a bug: {error!r}", "Run it again with KB_DEBUG=1 for a traceback to report.")
    from kb.cli import output

    output.error(failure)
    return COULD_NOT_RUN
