from typing import Any

import click

from kb.agents.runtime import open_runtime
from kb.cli import options, output
from kb.cli.spec.request import request_options, surveyed
from kb.spec.writing.drafting import prompt_for
from kb.spec.writing.outline import outline


@click.command("context")
@request_options
@options.json_option
def command(max_tokens: int, as_json: bool, **request: Any) -> None:
    """Show what `kb spec new` would send to a model. This sends nothing."""
    runtime = open_runtime(options.repository(), command="spec", dry_run=True)
    survey = surveyed(**request)
    prompt = prompt_for(survey, outline(survey), max_tokens, runtime)
    output.warn(survey.notes)
    if as_json:
        output.print_json(prompt._asdict() | {"tokens": prompt.tokens})
    elif not prompt.headings:
        output.say("A person has written every open section, so nothing would be sent.")
    else:
        output.say(f"{prompt.instructions}\n\n{prompt.text}")
        output.note(f"At most about {prompt.tokens:,} tokens, of {max_tokens:,}.")
        if prompt.left_out:
            output.note(f"Left out: {'; '.join(prompt.left_out)}.")
