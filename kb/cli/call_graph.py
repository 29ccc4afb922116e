"""What `calls`, `callers` and `callees` share."""

from collections.abc import Sequence

import click

from kb.cli import options, output
from kb.cli.progress import with_progress
from kb.index.symbols import SYNTAX_ERROR, Edge, Problem
from kb.query.calls import Direction, edge_as_json, follow, starting_points
from kb.query.checkouts import open_checkouts, qualified
from kb.sources.code.grammars import language_of

_NAME_HELP = "NAME is a function, Class.method or path:NAME. A class stands for all its methods."
_HOW_TO_SEE_ALL = "`kb index --only symbols --json` lists them all."
_SYNTAX_ERRORS_NAMED = 3

guesses_option = click.option("--guesses", is_flag=True, help="Add calls that match by name alone.")


def following_command(direction: Direction, summary: str) -> click.Command:
    @click.command(direction, help=f"{summary}\n\n{_NAME_HELP}")
    @click.argument("name")
    @click.option("--depth", type=click.IntRange(min=1), default=1, metavar="N", help="Follow calls N steps.")
    @guesses_option
    @options.json_option
    def command(name: str, depth: int, guesses: bool, as_json: bool) -> None:
        with open_checkouts(options.repository(), with_progress) as checkouts:
            problems = checkouts.own.symbols.problems()
            warn(problems)
            (repo, _, index), symbols = checkouts.symbols_named(name)
            steps = follow(index, starting_points(index, symbols), direction, depth, guesses=guesses)
        if as_json:
            output.print_json(
                {
                    "repo": repo,
                    "symbols": [symbol._asdict() for symbol in symbols],
                    "edges": [edge_as_json(step.edge) | {"depth": step.depth} for step in steps],
                    "problems": problems_as_json(problems),
                }
            )
            return
        lines = [f"{qualified(repo, symbol.path)}:{symbol.line}  {symbol.signature}" for symbol in symbols]
        lines += ["  " * step.depth + described(step.edge) for step in steps]
        output.say("\n".join(lines))
        if not steps:
            output.say(f"No {direction} were found.{'' if guesses else ' --guesses adds matches by name alone.'}")

    return command


def described(edge: Edge) -> str:
    source, target = edge.source, edge.target
    place = f"{source.path}:{','.join(map(str, edge.lines))}"
    elsewhere = "" if target.path == source.path else f" in {target.path}"
    mark = " (a guess)" if edge.confidence == "guess" else ""
    return f"{place}  {source.name or '(top level)'} -> {target.name}{elsewhere}{mark}"


def problems_as_json(problems: Sequence[Problem]) -> list[dict[str, object]]:
    return [{"file": problem.path, "line": problem.line, "message": problem.message} for problem in problems]


def warn(problems: Sequence[Problem]) -> None:
    """A file that was not read at all matters more than one that was read in part, and is never crowded out by them."""
    partly_read = [problem for problem in problems if problem.message == SYNTAX_ERROR]
    if len(partly_read) <= _SYNTAX_ERRORS_NAMED:
        output.warn_briefly(problems, _HOW_TO_SEE_ALL)
        return
    output.warn_briefly([problem for problem in problems if problem.message != SYNTAX_ERROR], _HOW_TO_SEE_ALL)
    examples = ", ".join(f"{problem.path}:{problem.line}" for problem in partly_read[:_SYNTAX_ERRORS_NAMED])
    in_c = any(language_of(problem.path) in ("c", "cpp") for problem in partly_read)
    cause = " In C and C++, macros are the usual cause." if in_c else ""
    summary = f"{len(partly_read):,} files were read only in part, for syntax that kb cannot parse, such as {examples}."
    output.warn([f"{summary}{cause} {_HOW_TO_SEE_ALL}"])
