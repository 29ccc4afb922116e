import click

from kb.cli.sections import SECTIONS, unknown_command

_WIDEST_SUMMARY = 100


@click.command("help")
@click.argument("names", metavar="[COMMAND]...", nargs=-1)
@click.pass_context
def command(context: click.Context, names: tuple[str, ...]) -> None:
    """List every command, or describe one."""
    root = context.find_root()
    click.echo(_context_of(root, names).get_help() if names else _overview(root))


def _context_of(context: click.Context, names: tuple[str, ...]) -> click.Context:
    for depth, name in enumerate(names, 1):
        group = context.command
        found = group.get_command(context, name) if isinstance(group, click.Group) else None
        if found is None:
            raise unknown_command(" ".join(names[:depth]))
        context = click.Context(found, parent=context, info_name=name)
    return context


def _overview(root: click.Context) -> str:
    formatter = root.make_formatter()
    for section in SECTIONS:
        commands = {name: _context_of(root, (name,)).command for name in section.names}
        with formatter.section(section.title):
            formatter.write_dl(
                [(f"{name:<10}", one.get_short_help_str(_WIDEST_SUMMARY)) for name, one in commands.items()]
            )
    return formatter.getvalue().rstrip()
