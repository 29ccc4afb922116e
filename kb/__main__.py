"""Starts and ends the process. For a short command such as a search, that is most of its time."""

import atexit
import gc
import os
import sys

from kb.base.programs import search_settings
from kb.cli.encoding import use_utf_8

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    # Commands make few cycles, and imports make none worth looking for.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    use_utf_8()
    os.environ.update(search_settings(os.environ))
    statuses: list[int] = []
    # Registered first, it runs after every library's own clean-up, and spares Python taking each module apart.
    atexit.register(lambda: statuses and os._exit(statuses[0]))
    status = _run(sys.argv[1:])
    # A stream that was closed before kb started is None.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    statuses.append(status)
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    match arguments:
        # This runs on every commit, and loading the option parser would be a third of its time.
        case ["check", "--staged"] | ["-C", _, "check", "--staged"]:
            from kb.cli.checking import check_staged

            return check_staged(*arguments[1:-2])
        case ["hook", "run"]:
            from kb.cli.checking import check_for_a_hook

            return check_for_a_hook()
        case _:
            from kb.cli.main import run

            return run(arguments)


if __name__ == "__main__":
    # `python -m` puts the current folder, which may be an untrusted repository, first on the path of imports.
    if not sys.flags.safe_path:
        del sys.path[0]
    main()
