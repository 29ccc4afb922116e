"""How `kb validate`, and a check of the knowledge, print."""

from kb.base.text import counted
from kb.cli import output
from kb.store.validation import Validation


def print_validation(result: Validation, *, as_json: bool) -> None:
    output.warn(result.warnings)
    if as_json:
        output.print_json(vars(result) | {"warnings": list(map(str, result.warnings))})
        return
    for problem in result.problems:
        output.say(problem)
    verdict = counted(len(result.problems), "problem") if result.problems else "all valid"
    output.say(f"Checked {counted(result.records, 'record')}: {verdict}.")
