"""Starts and ends the process. For a short command such as a search, that is most of its time."""

import atexit
import gc
import io
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    # Commands make few cycles, and imports make none worth looking for.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    statuses: list[int] = []
    # Registered first, it runs after every library's own clean-up, and spares Python taking each module apart.
    atexit.register(lambda: statuses and os._exit(statuses[0]))
    from kb.cli.main import run

    status = run(sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    statuses.append(status)
    sys.exit(status)


if __name__ == "__main__":
    main()
