"""The web view's pages in Chromium, with 10,000 decisions and 300 services, against the example's."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.bench import KB, Bench
from benchmarks.codebase import compose_file
from benchmarks.corpus import documents, write_files
from benchmarks.rows import Row
from benchmarks.session import Session
from benchmarks.timing import Failed, in_turns

DECISIONS = 10_000
SERVICES = 300
EXAMPLE = Path(__file__).parent.parent / "examples" / "shop"

# Notes the first frame in which the view can be used, by the page's own clock.
_STOPWATCH = """
window.shown = new Promise((resolve) => new MutationObserver(() => {
  if (!document.querySelector("main[aria-busy=false] :is(.entry, .part, .moment)")) return;
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { subtree: true, attributes: true }));
"""


def write_system(folder: Path, decisions: int) -> None:
    images = {f"services/service-{number}/Dockerfile": "FROM python:3.12\n" for number in range(SERVICES)}
    write_files(folder, documents(decisions) | images | {"compose.yaml": compose_file(SERVICES)})


@contextmanager
def served(bench: Bench) -> Iterator[tuple[str, float]]:
    """The address, and the seconds until it was given."""
    started = time.perf_counter()
    options = {"cwd": bench.repository, "env": bench.environment}
    with subprocess.Popen([KB, "ui"], stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield server.stdout.readline().split()[1], time.perf_counter() - started
        finally:
            server.terminate()


def load_seconds(browser: Browser, address: str) -> float:
    """In a new profile, so that nothing is cached."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_STOPWATCH)
        page.goto(address)
        return page.evaluate("shown") / 1000


def compare(browser: Browser, what: str, addresses: list[str], target: float | None) -> Row:
    large, small = in_turns(*(partial(load_seconds, browser, address) for address in addresses))
    return Row(f"kb ui: {what}", large, "the example", small, target)


def measure(session: Session) -> Iterator[Row]:
    if not (chromium := shutil.which("chromium")):
        raise Failed("`chromium` is not on PATH: run `make browser`")
    large, small = both = session.bench("web-large"), session.bench("web-example")
    write_system(large.repository, session.sized(DECISIONS))
    shutil.copytree(EXAMPLE, small.repository, dirs_exist_ok=True)
    for bench in both:
        bench.settle()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        with served(large) as (one, slow), served(small) as (other, quick):
            yield Row("kb ui: the start", slow, "the example", quick)
            yield compare(browser, "the first view, served", [one, other], 3)
        sites = {bench: bench.repository.with_suffix(".site") for bench in both}
        slow, quick = (bench.seconds(KB, "ui", "--out", str(site)) for bench, site in sites.items())
        yield Row("kb ui: the export", slow, "the example", quick)
        for view, route in {"the first view": "", "the map": "#/map", "the timeline": "#/timeline"}.items():
            addresses = [(site / "index.html").as_uri() + route for site in sites.values()]
            yield compare(browser, f"{view}, static", addresses, 3)
