import click
from click.shell_completion import get_completion_class

from kb.cli import options


@click.command("completion")
@click.argument("shell", type=options.choice(("bash", "zsh", "fish")))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands, options and ids.

    \b
    bash, in ~/.bashrc:  eval "$(kb completion bash)"
    zsh, in ~/.zshrc:    eval "$(kb completion zsh)"
    fish, once:          kb completion fish > ~/.config/fish/completions/kb.fish
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(context.find_root().command, {}, "kb", "_KB_COMPLETE").source())
