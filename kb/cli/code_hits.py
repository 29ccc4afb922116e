"""Runs `search --kind code`, and shows its passages with their line numbers."""

import textwrap

from kb.base.errors import KbError
from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.query.checkouts import qualified
from kb.query.code_search import CodeAnswer, CodeHit, search_code


def answer_from_code(question: str, count: int, filters: Filters, scope: Scope, *, lexical: bool) -> CodeAnswer:
    if set(filters.kind) != {options.CODE}:
        raise KbError("Code and records are searched apart.", "Give `--kind code` as the only kind.")
    given = filters._asdict() | scope._asdict()
    if unfit := [f"--{name}" for name, value in given.items() if value and name not in ("kind", "service")]:
        raise KbError(f"Code cannot be searched with {' or '.join(unfit)}.", "Only --service narrows it.")
    answer = search_code(
        options.repository(), question, count=count, services=filters.service, lexical=lexical, progress=with_progress
    )
    output.warn_briefly(answer.problems, "--json lists them all.")
    return answer


def code_entry(rank: int, hit: CodeHit) -> str:
    place = f"{qualified(hit.repo, hit.path)}:{hit.line}-{hit.end_line}"
    lines = enumerate(textwrap.dedent(hit.snippet).split("\n"), hit.snippet_line)
    heading = f"{rank}. {styled(hit.title, bold=True)}  {styled(place, dim=True)}"
    return "\n".join([heading, *(f"{styled(f'{n:>7}', dim=True)}  {styled(line)}".rstrip() for n, line in lines)])
