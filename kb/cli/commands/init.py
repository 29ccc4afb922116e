import click

from kb.cli import options, output
from kb.records.vocabulary import REVIEW_MODES
from kb.store import worktree
from kb.store.authoring import configure
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer


@click.command("init")
@click.option("--review", type=options.choice(REVIEW_MODES), help="Where the team reviews. The default is local.")
@click.option("--source-branch", metavar="NAME", help="The branch to scan, if not the default one.")
@click.option("--include", multiple=True, metavar="PATTERN", help="Take these files as decisions.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Never read these files.")
@options.offline_option
@options.json_option
def command(offline: bool, as_json: bool, **given: object) -> None:
    """Set up the knowledge branch without scanning.

    This is optional, since `kb scan` does it too. Use it to choose settings before the first scan.
    """
    chosen = {key: value for key, value in given.items() if value}
    writer = Writer(options.repository(), Start(offline, chosen))

    def settle(store: Store) -> Store:
        if chosen:
            configure(store, chosen)
        return store

    store = writer.run(settle)
    checkout, branch = worktree.find(store.repository), store.names.branch
    folder = str(checkout.folder) if checkout else None
    if as_json:
        started = writer.started
        output.print_json({"branch": branch, "started": started, "worktree": folder, "settings": store.settings})
        return
    state = f"Started the branch `{branch}`" if writer.started else f"The branch `{branch}` is set up"
    output.say(f"{state}{f', checked out at {folder}' if folder else ''}.")
    output.say("Next: `kb scan`.")
