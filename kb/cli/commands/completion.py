import click
from click.shell_completion import get_completion_class

from kb.cli import options

# What click's scripts get wrong, each with its repair.
_REPAIRS = {
    # Without zsh's completion system, which a plain ~/.zshrc does not load, there is no `compdef`.
    "zsh": ("    compdef ", "    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }\n    compdef "),
    # A description would end at its first comma.
    "fish": ('string split ","', 'string split --max 1 ","'),
}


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
    script = completion(context.find_root().command, {}, "kb", "_KB_COMPLETE").source()
    click.echo(script.replace(*_REPAIRS[shell]) if shell in _REPAIRS else script)
