"""Measures kb, and prints one table of ratios. Exits with 1 if a target is missed or could not be measured."""

import argparse
import compileall
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

import kb
from benchmarks.bench import progress
from benchmarks.rows import Row, Unmeasured, table
from benchmarks.session import Session

# Each takes the session and yields rows. They run in this order: once made, vectors stay for the parts after.
PARTS = {
    "hook": "hook:measure",
    "search": "search:measure",
    "scan": "scan:measure",
    "mcp": "server:measure",
    "symbols": "symbols:measure",
    "peers": "peers:measure",
    "scale": "scale:measure",
    "search_vectors": "search:measure_with_vectors",
    "mcp_vectors": "server:measure_with_vectors",
    "code_embedding": "code_embedding:measure",
    "scale_vectors": "scale:measure_vectors",
    "hub": "hub:measure",
    "portfolio": "portfolio:measure",
    "web": "web:measure",
    "idle": "idle:measure",
}
ON_REQUEST = ("scale_vectors", "hub", "portfolio", "web", "idle")


def rows_of(part: str, session: Session) -> Iterator[Row | Unmeasured]:
    progress(f"Part: {part}")
    try:
        yield from resolve_name(f"benchmarks.{PARTS[part]}")(session)
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        yield Unmeasured(f"the rest of the part `{part}`", f"{type(error).__name__}: {error}"[:400])


def options() -> argparse.Namespace:
    usual = [part for part in PARTS if part not in ON_REQUEST]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    listing = f"by default {', '.join(usual)}; on request {', '.join(ON_REQUEST)}"
    parser.add_argument("parts", nargs="*", metavar="PART", default=usual, help=listing)
    parser.add_argument("--fraction", type=float, default=1, help="shrinks the large repositories, for a trial")
    chosen = parser.parse_args()
    if unknown := [part for part in chosen.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}. There are {', '.join(PARTS)}.")
    if not chosen.fraction > 0:
        parser.error("--fraction must be more than 0.")
    return chosen


def main() -> int:
    chosen, rows = options(), []
    # Installing a wheel compiles it. A checkout may never have been compiled, which no user would see.
    compileall.compile_dir(Path(kb.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        session = Session(Path(home), chosen.fraction)
        try:
            for part in filter(chosen.parts.__contains__, PARTS):
                for row in rows_of(part, session):
                    rows.append(row)
                    progress(f"  {' | '.join(filter(None, row.cells()))}")
        except KeyboardInterrupt:
            rows.append(Unmeasured("the rest of the run", "interrupted"))
        print(table(rows), flush=True)
    return int(any(row.missed for row in rows))


if __name__ == "__main__":
    sys.exit(main())
