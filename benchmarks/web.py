"""Times the web view's first page on a large system against the example's. Exits with 1 if a target is missed."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.corpus import write_documents
from benchmarks.hub import at, settle
from benchmarks.ten_thousand import KB, ROUNDS, Bench, Row, report

SERVICES = 300
EXAMPLE = Path(__file__).parent.parent / "examples" / "shop"

# Notes the first frame in which the view can be used, by the page's own clock.
_STOPWATCH = """
window.shown = new Promise((resolve) => new MutationObserver(() => {
  if (!document.querySelector("main[aria-busy=false] :is(.entry, .part, .moment)")) return;
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { subtree: true, attributes: true }));
"""


def write_services(folder: Path) -> None:
    lines = ["services:"]
    for number in range(SERVICES):
        (home := folder / "services" / f"service-{number}").mkdir(parents=True, exist_ok=True)
        (home / "Dockerfile").write_text("FROM python:3.12\n")
        lines += [f"  service-{number}:", f"    build: ./services/service-{number}", "    environment:"]
        called = {number // 3, number * 7 % SERVICES, (number + 1) % SERVICES} - {number}
        lines += [f"      SERVICE_{other}_URL: http://service-{other}:8000" for other in sorted(called)]
    (folder / "compose.yaml").write_text("\n".join(lines) + "\n")


@contextmanager
def served(bench: Bench) -> Iterator[str]:
    started = time.perf_counter()
    options = {"cwd": bench.repository, "env": bench.environment}
    with subprocess.Popen([KB, "ui"], stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            address = server.stdout.readline().split()[1]
            print(f"{bench.repository.name}: kb ui started in {time.perf_counter() - started:.1f} s")
            yield address
        finally:
            server.terminate()


def exported(bench: Bench) -> str:
    folder = bench.repository.with_suffix(".site")
    print(f"{bench.repository.name}: kb ui --out took {bench.seconds(KB, 'ui', '--out', str(folder)):.1f} s")
    return (folder / "index.html").as_uri()


def load_seconds(browser: Browser, address: str) -> float:
    """In a new profile, so that nothing is cached."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_STOPWATCH)
        page.goto(address)
        return page.evaluate("shown") / 1000


def compare(browser: Browser, what: str, large: str, small: str) -> Row:
    """The two take turns, so that a busy moment slows them alike."""
    rounds = [[load_seconds(browser, address) for address in (large, small)] for _ in range(ROUNDS)]
    slow, quick = (statistics.median(column) for column in zip(*rounds, strict=True))
    return what, slow, "the example's", quick, 3


def measure(scratch: Path, records: int) -> list[Row]:
    chromium = shutil.which("chromium") or sys.exit("This needs `chromium` on PATH: run `make browser`.")
    large, small = (at(Bench(scratch), scratch / name) for name in ("large", "example"))
    write_documents(large.repository, records)
    write_services(large.repository)
    shutil.copytree(EXAMPLE, small.repository, dirs_exist_ok=True)
    for bench in (large, small):
        settle(bench)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        with served(large) as one, served(small) as other:
            rows = [compare(browser, "the first view, served", one, other)]
        sites = exported(large), exported(small)
        routes = {"the first view": "", "the map": "#/map", "the timeline": "#/timeline"}
        for view, route in routes.items():
            rows.append(compare(browser, f"{view}, static", *(site + route for site in sites)))
        return rows


if __name__ == "__main__":
    sys.exit(report(measure, __doc__, f"With {SERVICES} services and"))
