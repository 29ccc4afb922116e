from itertools import groupby

import click

from kb.base.text import counted
from kb.cli import output
from kb.cli.options import json_option, unverified_option
from kb.cli.portfolio import finish, say_why_empty
from kb.portfolio.projects import read_portfolio
from kb.portfolio.skills import Skill, skills_called, skills_of

_NONE = "No record shows a language or technology that kb knows. `kb enrich`, in a project, adds its profile."


@click.command("skills")
@click.argument("name", required=False)
@unverified_option
@json_option
def command(name: str | None, unverified: bool, as_json: bool) -> None:
    """List the skills that your projects show, or one's evidence.

    A project adds 1 to a skill's weight for one record that shows it, 2 for three, 3 for seven, and so on.
    """
    portfolio = read_portfolio(writable=True)
    output.warn_briefly(portfolio.problems, "`--json` lists them.")
    skills = skills_of(portfolio, unverified=unverified)
    skills = skills_called(name, skills) if name is not None and skills else skills
    if as_json:
        output.print_json({"skills": skills, "projects": portfolio.names, "problems": portfolio.problems})
    elif not skills:
        say_why_empty(portfolio, _NONE)
    elif name is None:
        _print_table(skills)
    else:
        for skill in skills:
            _print_evidence(skill)
    finish(portfolio)


def _print_table(skills: list[Skill]) -> None:
    width = max(len(name) for name in ("skill", *(skill.name for skill in skills)))
    click.echo(output.styled(f"{'skill':<{width}}  {'kind':<10}  weight  projects  evidence", bold=True))
    for skill in skills:
        figures = f"{skill.weight:>6.1f}  {skill.project_count:>8,}  {len(skill.evidence):>8,}"
        output.say(f"{skill.name:<{width}}  {skill.kind:<10}  {figures}")
    output.say("`kb skills NAME` shows the evidence.")


def _print_evidence(skill: Skill) -> None:
    figures = f"{skill.kind}, weight {skill.weight:.1f}, {counted(skill.project_count, 'project')}"
    click.echo(f"{output.styled(skill.name, bold=True)}  ({figures})")
    for project, evidence in groupby(skill.evidence, lambda one: one.repo):
        output.say(f"  {project}")
        for one in evidence:
            remarks = (f" ({one.through})" if one.through else "") + (", unverified" if one.unverified else "")
            click.echo(f"    {one.kind:<9} {output.styled(one.title + remarks)}  {output.styled(one.id, dim=True)}")
