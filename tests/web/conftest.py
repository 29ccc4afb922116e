import contextlib
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.generated import ROOT
from tests.support.repos import Repo, isolate
from tests.web.browsing import Visitor, chromium, serving
from tests.web.team import furnish

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


# Not for the session: Playwright keeps an event loop running, and other tests start their own.
@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    path = chromium()
    with pytest.MonkeyPatch.context() as patch:
        isolate(tmp_path_factory.mktemp("browser") / "home", patch)
        playwright = sync_playwright().start()
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
    yield browser
    browser.close()
    playwright.stop()


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """examples/shop, scanned and approved. Tests share it, so none may change it."""
    folder = tmp_path_factory.mktemp("shop")
    with pytest.MonkeyPatch.context() as patch:
        isolate(folder / "home", patch)
        repo = Repo.create(folder / "shop")
        shutil.copytree(ROOT / "examples" / "shop", repo.path, dirs_exist_ok=True)
        repo.commit({})
        repo.settle()
    return repo


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    """The same with all that tests/web/team.py adds. None may change it."""
    folder = tmp_path_factory.mktemp("team")
    with pytest.MonkeyPatch.context() as patch:
        home = isolate(folder / "home", patch)
        repo = Repo.create(folder / "checkout")
        shutil.copytree(ROOT / "examples" / "shop", repo.path, dirs_exist_ok=True)
        furnish(repo, home)
    return repo


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Gives the folder of a repository's static site, which is written once for each state of its refs."""
    folders = {}

    def export(repo):
        if (state := (repo.path, repo.refs())) not in folders:
            repo.kb("ui", "--out", str(folder := tmp_path_factory.mktemp("site")))
            folders[state] = folder
        return folders[state]

    return export


@pytest.fixture(params=["served", "static"])
def mode(request):
    """For one of the two: `@pytest.mark.parametrize("mode", ["served"])`."""
    return request.param


@pytest.fixture
def visit(browser, mode, exported):
    """`visit(repo)` gives a Visitor, and takes Playwright's context options. Any complaint fails the test."""
    visitors = []
    with contextlib.ExitStack() as stack:

        def start(repo, **options):
            local = mode == "served"
            root = stack.enter_context(serving(repo)).address if local else f"{exported(repo).as_uri()}/"
            context = stack.enter_context(browser.new_context(**options))
            visitors.append(Visitor(context.new_page(), root, local=local))
            return visitors[-1]

        yield start
    assert [complaint for visitor in visitors for complaint in visitor.complaints] == []
