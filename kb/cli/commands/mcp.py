import sys

import click

from kb.cli import mcp_install, output

_PATHS = {"http": "/mcp", "sse": "/sse"}


@click.group("mcp", invoke_without_command=True)
@click.option("--transport", type=click.Choice(["stdio", *_PATHS]), default="stdio", show_default=True)
@click.option("--host", help="For http and sse. Any address but the default, 127.0.0.1, needs KB_MCP_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The default is 8765, and 0 takes a free one.")
@click.option("--allow-propose", is_flag=True, help="Add the tools that propose decisions. No tool can approve one.")
@click.pass_context
def command(context: click.Context, transport: str, host: str | None, port: int | None, allow_propose: bool) -> None:
    """Serve the knowledge to coding agents, over MCP."""
    if context.invoked_subcommand:
        if allow_propose or transport != "stdio" or host or port is not None:
            raise click.UsageError("Options before `install` are the server's. Give those of `install` after it.")
        return
    if transport == "stdio" and (host or port is not None):
        raise click.UsageError("--host and --port need --transport http or sse.")
    if transport == "stdio" and not (sys.stdin and sys.stdout):
        raise click.UsageError("Standard input or output is closed, so no client could reach the server.")
    from kb.mcp.server import Handlers

    handlers = Handlers(context.obj.absolute(), allow_propose=allow_propose)
    if transport == "stdio":
        from kb.mcp import stdio

        if sys.stdin.isatty():
            output.note(
                "Waiting for an MCP client on standard input. `kb mcp install` sets one up, and Ctrl-C ends this."
            )
        stdio.serve(handlers)
    from kb.mcp import http

    def announce(origin: str) -> None:
        output.note(f"Serving {origin}{_PATHS[transport]}")

    http.serve(handlers, host or "127.0.0.1", 8765 if port is None else port, announce)


command.add_command(mcp_install.command)
