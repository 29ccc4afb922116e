import threading
import webbrowser
from pathlib import Path

import click

from kb.base.links import without_planted_link
from kb.base.text import counted
from kb.cli import options, output
from kb.store.store import Store
from kb.web import pages
from kb.web.export import export
from kb.web.server import Server


@click.command("ui")
@click.option("--out", metavar="DIR", type=click.Path(path_type=Path), help="Write a static site there instead.")
@click.option("--port", type=click.IntRange(0, 65535), help="The port to serve on. Any free one by default.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@options.json_option
def command(out: Path | None, port: int | None, no_open: bool, as_json: bool) -> None:
    """Browse the knowledge in a web page.

    The page is read-only, is served to this machine alone, and follows the branch. A static site holds only what was
    reviewed, and works from a file or on any pages host.
    """
    if out and port is not None:
        raise click.UsageError("--out serves nothing, so it takes no --port.")
    if out:
        _export(without_planted_link(click.get_current_context().obj / out), as_json)
    else:
        _serve(port or 0, as_json, browse=not no_open and output.has_terminal())


def _export(folder: Path, as_json: bool) -> None:
    store = Store(options.repository())
    files = export(store, folder)
    problems = store.snapshot(store.reviewed).problems
    output.warn(problems)
    if as_json:
        output.print_json({"index": str(folder / pages.INDEX), "files": files, "problems": problems})
    else:
        output.say(f"Wrote {counted(files, 'file')}. Open {folder / pages.INDEX}.")


def _serve(port: int, as_json: bool, *, browse: bool) -> None:
    with Server(options.repository(), port) as server:
        # The address is given only once it answers at once: a large log takes a moment to read.
        server.read(pages.INDEX)
        server.read("data/decisions/first.js")
        if as_json:
            output.print_json({"address": server.address})
        else:
            output.say(f"Serving {server.address} until you press Ctrl-C.")
        if browse:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
